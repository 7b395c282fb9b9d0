import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { sum } from "../core/base/system/collections.ts";
import { STATE_FOLDER } from "../core/base/workspace/workspace.ts";
import { say, type Benchmark, type Figure } from "./benchmark.ts";
import { SCALE, workspaceWithEvents } from "./events.ts";
import { timedWithMemory } from "./measure.ts";
import { DATASET } from "./workspace.ts";

/** With 14 hashes each, these come to a little over 5 GB. */
const EVENTS = 8_500_000;
const WAIVER = ["--waive", "audit,rounds,sanity", "--reason", "It only measures memory."];

const STEPS = {
  start: ["start", DATASET],
  "approve plan": ["approve", "plan", DATASET, "--yes"],
  certify: ["certify", DATASET, "--environment", "default", ...WAIVER, "--yes"],
  "approve push": ["approve", "push", DATASET, "--yes"],
  query: ["query", DATASET, "SELECT count(*) FROM events WHERE detail LIKE '%abcdef%'"],
};

export const evidence: Benchmark = {
  description: "5 GB of external JSON Lines from plan to pin, and the largest process of each step",
  async run(folder) {
    say("Writing the events…");
    const { root, groundseal, file } = await workspaceWithEvents(folder, EVENTS * SCALE, 14);
    const size: Figure = {
      name: "evidence",
      value: (await stat(file)).size / 2 ** 20,
      unit: "MiB",
    };
    const steps = Object.entries(STEPS).flatMap(([name, args]): Figure[] => {
      say(`${name}…`);
      const { seconds, mebibytes } = timedWithMemory(groundseal(...args));
      return [
        { name, value: seconds, unit: "s" },
        { name: `${name}: peak memory`, value: mebibytes, unit: "MiB", atMost: 1280 },
      ];
    });
    const cache = await mebibytesBelow(join(root, STATE_FOLDER, "evidence"));
    return [size, ...steps, { name: "cache", value: cache, unit: "MiB" }];
  },
};

async function mebibytesBelow(folder: string): Promise<number> {
  const paths = await readdir(folder, { recursive: true });
  const found = await Promise.all(paths.map((path) => stat(join(folder, path))));
  return sum(found.map((status) => (status.isFile() ? status.size : 0))) / 2 ** 20;
}
