import { startCluster } from "../tests/cluster/cluster.ts";
import { SLOTS, undergo, WORKERS } from "../tests/cluster/ordeal.ts";
import { say, type Benchmark } from "./benchmark.ts";
import { SCALE } from "./events.ts";
import { DATASET, pin, workspaceWith } from "./workspace.ts";

const CASES = 100;
const VARIANTS = ["a", "b", "c", "d", "e"];
const ROUNDS = 30;
const KILLS = 6;
const TEMPORAL_EVENT_LIMIT = 51_200;

export const cluster: Benchmark = {
  description: "15,000 one-second runs on three workers with no checkout, which are killed in turn",
  async run(folder) {
    const cases = Array.from({ length: Math.ceil(CASES * SCALE) }, (_, id) => ({
      input: `Task ${id}`,
      expected: "yes",
    }));
    const workspace = await workspaceWith(folder, cases);
    pin(workspace);
    const wanted = cases.length * VARIANTS.length * ROUNDS;
    const kills = Math.ceil(KILLS * SCALE);
    say(`Making ${wanted} runs…`);

    const servers = await startCluster({ fsync: "on" });
    const outcome = await undergo(servers, {
      root: workspace.root,
      env: workspace.groundseal().env,
      dataset: DATASET,
      variants: VARIANTS,
      rounds: ROUNDS,
      killAt: Array.from({ length: kills }, (_, index) => (wanted * (index + 1)) / (kills + 1)),
    }).finally(() => servers.cleanup());

    const share = (seconds: number): number =>
      (100 * seconds) / (WORKERS * SLOTS * outcome.seconds);
    return [
      { name: "groundseal run", value: outcome.seconds, unit: "s" },
      { name: "workers killed", value: outcome.kills, unit: "", atLeast: kills },
      { name: "answered and counted", value: outcome.answered, unit: "runs", atLeast: wanted },
      { name: "lost", value: wanted - outcome.filled, unit: "runs", atMost: 0 },
      { name: "counted twice", value: outcome.countedTwice, unit: "runs", atMost: 0 },
      { name: "made twice, counted once", value: outcome.latecomers, unit: "runs" },
      { name: "harness faults", value: outcome.faults, unit: "runs" },
      {
        name: "slots busy, at a second a run",
        value: share(outcome.answered),
        unit: "%",
        atLeast: 85,
      },
      { name: "with each sandbox's start", value: share(outcome.recordedSeconds), unit: "%" },
      {
        name: "longest history",
        value: outcome.longestHistory,
        unit: "events",
        atMost: TEMPORAL_EVENT_LIMIT,
      },
    ];
  },
};
