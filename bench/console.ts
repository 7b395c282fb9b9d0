import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Gate } from "../schemas/statement.ts";
import { say, type Benchmark, type Figure } from "./benchmark.ts";
import { audited, correctionOf, ctiBench } from "./console/datasets.ts";
import { serve, type Served } from "./console/served.ts";
import { viewsOf, type View } from "./console/views.ts";
import { SCALE } from "./events.ts";
import { timed } from "./measure.ts";
import { DATASET, type BenchWorkspace } from "./workspace.ts";

const TURNS = 21;
const DECISIONS_A_VIEW = 5;
const POLL_MILLISECONDS = 50;
/** Every other view is cut from what one of these computes. */
const COMPUTED_VIEWS = ["inbox", "certificate", "disputes", "results"];

interface Side {
  label: string;
  workspace: BenchWorkspace;
  served: Served;
  views: Record<string, View>;
}

export const reviewConsole: Benchmark = {
  description: "each view of the console with 150,000 runs, against the same with 1,500",
  async run(folder) {
    const workspaces = {
      small: await audited(join(folder, "small"), 1500),
      large: await audited(join(folder, "large"), Math.ceil(150_000 * SCALE)),
      CTIBench: await ctiBench(join(folder, "real")),
    };
    const started: Served[] = [];
    try {
      const sides: Side[] = [];
      for (const [label, workspace] of Object.entries(workspaces)) {
        if (!workspace) continue;
        const served = await serve(workspace);
        started.push(served);
        sides.push({ label, workspace, served, views: await viewsOf(served.read) });
      }
      return await measure(sides);
    } finally {
      await Promise.all(started.map((served) => served.stop()));
    }
  },
};

async function measure(sides: Side[]): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const view of Object.keys(sides[0]?.views ?? {}))
    if (view !== "push") figures.push(...(await steady(view, sides)));
  figures.push(...(await afterDecisions(sides.filter(({ label }) => label !== "CTIBench"))));
  for (const { label, served } of sides)
    figures.push({
      name: `peak memory: ${label}`,
      value: await served.peakMebibytes(),
      unit: "MiB",
    });

  // The last checkpoint has nothing to show until the second is passed.
  const waiver = ["--waive", Gate.options.join(), "--reason", "It only measures speed.", "--yes"];
  for (const { workspace } of sides)
    timed(workspace.groundseal("certify", DATASET, "--environment", "default", ...waiver));
  // That held this thread, so `fetch` has yet to see that its idle connections were closed.
  await sleep(POLL_MILLISECONDS);
  return [...figures, ...(await steady("push", sides))];
}

/** The sides take turns, and each one's median counts. */
async function steady(view: string, sides: Side[]): Promise<Figure[]> {
  const times = sides.map((): number[] => []);
  for (let turn = 0; turn < TURNS; turn++)
    for (const [at, { views }] of sides.entries())
      times[at]?.push(await milliseconds(views[view], turn));
  return compared(view, sides, times, 3);
}

/** Each view is the first after a correction of its own, made in the console. The median counts. */
async function afterDecisions(sides: Side[]): Promise<Figure[]> {
  const figures: Figure[] = [];
  const decisions = sides.map((): number[] => []);
  let decided = 0;
  for (const view of COMPUTED_VIEWS) {
    const times = sides.map((): number[] => []);
    for (let turn = 0; turn < DECISIONS_A_VIEW; turn++, decided++) {
      for (const [at, { served, views }] of sides.entries()) {
        decisions[at]?.push(await correct(served, decided));
        times[at]?.push(await milliseconds(views[view]));
      }
    }
    figures.push(...compared(`${view}, first after a decision`, sides, times, 3));
  }
  return [...figures, ...compared("the decision itself", sides, decisions)];
}

async function correct(served: Served, turn: number): Promise<number> {
  const { source, ...correction } = correctionOf(turn);
  const ofCase = { dataset: DATASET, case: correction.case };
  const { seen } = await served.read("GET /api/disputes/case", ofCase);
  return milliseconds(() =>
    served.resolve({ ...ofCase, ...correction, seen, action: "correct", sources: [source] }),
  );
}

function compared(name: string, sides: Side[], times: number[][], atMost?: number): Figure[] {
  const medians = times.map((all) => all.sort((a, b) => a - b)[all.length >> 1] ?? NaN);
  say(`${name}: ${medians.map((median) => median.toFixed(1)).join(", ")} ms`);
  return sides.flatMap(({ label }, at): Figure[] => {
    const value = medians[at] ?? NaN;
    const time: Figure = { name: `${name}: ${label}`, value, unit: "ms" };
    const ratio = value / (medians[0] ?? NaN);
    return at === 0 ? [time] : [time, { name: "  over small", value: ratio, unit: "×", atMost }];
  });
}

async function milliseconds(view: View | undefined, turn = 0): Promise<number> {
  if (!view) throw new Error("There is no such view.");
  const start = performance.now();
  await view(turn);
  return performance.now() - start;
}
