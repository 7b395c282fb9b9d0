import { posix } from "node:path";
import type { CertifiedWindow, Fingerprint } from "../../../schemas/fingerprint.ts";
import { simulatorTraits } from "../../../schemas/engines/simulator.ts";
import { serverFiles, type Conditions } from "../../dataset/cases.ts";
import type { Snapshot } from "../../dataset/integrity.ts";
import type { Workspace } from "../../base/workspace.ts";
import { contentKey } from "../../base/data.ts";
import type { Engine } from "../engine/engine.ts";
import type { Server } from "./launch.ts";
import { consult, simulatorView } from "./view.ts";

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

const SCRIPT = /\.(?:[cm]?[jt]s|py|rb|sh|php|pl|jar|dll)$/i;

/** Of a server that no manifest covers: what it says of itself and of its tools. */
async function fingerprintOf(
  server: Server,
  window: CertifiedWindow,
): Promise<Fingerprint | undefined> {
  if (isHashed(server)) return undefined;
  const parts = await consult(server, ({ identity, tools }): [string, unknown][] => [
    ["server", { name: identity?.name, version: identity?.version }],
    ...tools.map((tool): [string, unknown] => [`tool ${tool.name}`, tool]),
  ]);
  const hashes = parts.map(([name, part]) => [name, contentKey("conditions", part)] as const);
  return { version: 1, window, relations: [], definitions: Object.fromEntries(hashes) };
}

/** Whether the program, or else every script that it is given, is among the environment's files. */
function isHashed({ snapshot, environment, settings }: Server): boolean {
  const files = serverFiles(snapshot, environment, simulatorTraits(settings).files);
  const isOwn = (word: string): boolean => files.has(posix.normalize(word));
  const [program = "", ...given] = settings.command;
  const scripts = given.filter((word) => SCRIPT.test(word));
  return isOwn(program) || (scripts.length > 0 && scripts.every(isOwn));
}
