import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { openWorkspace } from "../core/base/workspace/workspace.ts";
import { RunsMade } from "../schemas/running.ts";
import { openLink } from "../temporal/link.ts";
import { undergo } from "../tests/running/runs/ordeal.ts";
import { say, type Benchmark } from "./benchmark.ts";
import { timed } from "./measure.ts";
import { DATASET, pin, workspaceWith, type BenchWorkspace } from "./workspace.ts";

const CASES = 100;
const VARIANTS = ["a", "b", "c", "d", "e"];
const CONCURRENCY = 20;
const TEMPORAL_EVENT_LIMIT = 51_200;

export const waiting: Benchmark = {
  description: "1,500 sandboxed runs that wait one second, 20 at a time, against the waiting alone",
  async run(folder) {
    const seconds = timeRuns(await commandWorkspace(folder, "sleep 1; echo yes"), 3);
    const alone = 1500 / CONCURRENCY;
    return [
      { name: "groundseal run", value: seconds, unit: "s" },
      { name: "the waiting alone", value: alone, unit: "s" },
      { name: "ratio", value: seconds / alone, unit: "×", atMost: 1.25 },
    ];
  },
};

export const scale: Benchmark = {
  description: "15,000 sandboxed runs that answer at once, against 1,500",
  async run(folder) {
    const few = timeRuns(await commandWorkspace(join(folder, "few"), "echo yes"), 3) / 1.5;
    const large = await commandWorkspace(join(folder, "many"), "echo yes");
    const many = timeRuns(large, 30) / 15;
    const events = await longestHistory(large.root);
    return [
      { name: "each of 1,500", value: few, unit: "ms" },
      { name: "each of 15,000", value: many, unit: "ms" },
      { name: "ratio", value: many / few, unit: "×", atMost: 1 },
      { name: "longest history", value: events, unit: "events", atMost: TEMPORAL_EVENT_LIMIT },
    ];
  },
};

export const faults: Benchmark = {
  description: "1,500 runs while a tenth of model calls fail and the worker is killed twice",
  async run(folder) {
    const { root, groundseal } = await pinnedWorkspace(folder);
    const killAt = [500, 1100];
    const { endings, runs, answers } = await undergo({
      root,
      env: groundseal().env,
      dataset: DATASET,
      variants: VARIANTS,
      rounds: 3,
      concurrency: CONCURRENCY,
      killAt,
    });
    if (endings.join() !== "SIGKILL,SIGKILL,0") throw new Error(`It ended with ${endings.join()}.`);
    const counted = runs.filter((run) => run.counted).length;
    const faulted = runs.filter(({ outcome }) => outcome === "harness-fault").length;
    const underWay = killAt.length * CONCURRENCY;
    return [
      { name: "counted", value: counted, unit: "runs", atLeast: 1500, atMost: 1500 },
      { name: "harness faults", value: faulted, unit: "runs" },
      { name: "made twice", value: runs.length - counted - faulted, unit: "runs", atMost: 0 },
      {
        name: "answered, but lost in a kill",
        value: answers - counted,
        unit: "runs",
        atMost: underWay,
      },
    ];
  },
};

async function pinnedWorkspace(folder: string): Promise<BenchWorkspace> {
  const cases = Array.from({ length: CASES }, (_, id) => ({
    input: `Task ${id}`,
    expected: "yes",
  }));
  const workspace = await workspaceWith(folder, cases);
  pin(workspace);
  return workspace;
}

async function commandWorkspace(folder: string, script: string): Promise<BenchWorkspace> {
  const workspace = await pinnedWorkspace(folder);
  await writeFile(join(workspace.root, "groundseal.yaml"), `concurrency: ${CONCURRENCY}\n`);
  await mkdir(join(workspace.root, "variants"), { recursive: true });
  for (const name of VARIANTS) {
    const variant = { family: name, command: ["sh", "-c", script, name] };
    await writeFile(join(workspace.root, "variants", `${name}.yaml`), JSON.stringify(variant));
  }
  return workspace;
}

/** The whole command: verifying, starting Temporal, the runs, and stopping. */
function timeRuns({ groundseal }: BenchWorkspace, rounds: number): number {
  const wanted = CASES * VARIANTS.length * rounds;
  say(`Making ${wanted} runs…`);
  const { seconds, stdout } = timed(groundseal("run", DATASET, "--rounds", `${rounds}`, "--json"));
  const { started } = RunsMade.parse(JSON.parse(stdout));
  if (started !== wanted) throw new Error(`It made ${started} runs, not ${wanted}.`);
  return seconds;
}

async function longestHistory(root: string): Promise<number> {
  const link = await openLink(await openWorkspace(root), {});
  try {
    let longest = 0;
    for await (const { historyLength } of link.client.workflow.list()) {
      longest = Math.max(longest, historyLength);
    }
    return longest;
  } finally {
    await link.close();
  }
}
