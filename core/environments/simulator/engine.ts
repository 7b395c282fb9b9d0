import type { Conditions } from "../../dataset/loading/conditions.ts";
import type { Snapshot } from "../../dataset/integrity/snapshot.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import type { Engine } from "../engine/engine.ts";
import { fingerprintOf } from "./fingerprint.ts";
import type { Server } from "./launch.ts";
import { simulatorView } from "./view.ts";

/** Any MCP server as the environment. It holds nothing: a server lives as long as its run. */
export function openSimulator(workspace: Workspace): Engine {
  function serverOf(snapshot: Snapshot | undefined, conditions: Conditions): Server {
    const { service: settings, environment, clock, queryLimits } = conditions;
    if (settings?.engine !== "simulator") throw new Error(`${environment} is no simulator.`);
    if (!snapshot) throw new Error("A simulator cannot be started without its snapshot.");
    return { workspace, snapshot, settings, environment, clock, queryLimits };
  }
  return {
    open: (snapshot, conditions) => Promise.resolve(simulatorView(serverOf(snapshot, conditions))),
    survey: () => Promise.resolve([]),
    fingerprint: async (conditions, window, snapshot) =>
      fingerprintOf(serverOf(snapshot, conditions), window),
    close: () => Promise.resolve(),
  };
}
