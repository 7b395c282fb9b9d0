import type { SimulatorSettings } from "../../../schemas/engines/simulator.ts";
import { shellWord } from "../../base/values.ts";
import type { Capabilities } from "../engine/capabilities.ts";

export function simulatorCapabilities({
  command,
  mounts,
  secrets,
}: SimulatorSettings): Capabilities {
  return {
    openEngine: async (workspace) => (await import("./engine.ts")).openSimulator(workspace),
    hasGaps: true,
    program: [
      ["server", command.map(shellWord).join(" ")],
      ["mounts", mounts.join(", ")],
      ["secrets", secrets.join(", ")],
    ],
  };
}
