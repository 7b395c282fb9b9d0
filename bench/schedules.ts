import { availableParallelism } from "node:os";
import { mapConcurrently } from "../core/base/system/collections.ts";
import { FAULT_KINDS, scheduleOf, type FaultKind } from "../tests/faults/schedule.ts";
import { openSuite, type Trial } from "../tests/faults/suite.ts";
import { say, type Benchmark, type Figure } from "./benchmark.ts";

/** A schedule spends much of its time waiting for a timeout or a lease. */
const SCHEDULES_PER_CORE = 2.5;

export const schedules: Benchmark = {
  description: "100 seeded schedules of faults from plan to pin, each against a calm run",
  async run(folder) {
    const seeds = seedsIn(process.env.BENCH_SEEDS ?? "1-100");
    const tryOut = await openSuite(folder);
    const atOnce = Math.ceil(availableParallelism() * SCHEDULES_PER_CORE);
    const trials = await mapConcurrently(seeds, atOnce, async (seed) => {
      const trial = await tryOut(scheduleOf(seed));
      say(trial.failure ?? (seeds.length === 1 ? trial.account : summaryOf(trial)));
      return trial;
    });
    const held = trials.filter(({ failure }) => failure === undefined);
    const errors = held.flatMap((trial) => trial.errors);
    return [
      { name: "schedules that held", value: held.length, unit: "", atLeast: seeds.length },
      { name: "clear errors on the way", value: errors.length, unit: "" },
      ...FAULT_KINDS.map((kind) => strikesOf(kind, trials)),
    ];
  },
};

/** Such as `7`, or `1-20,35`. */
function seedsIn(text: string): number[] {
  return text.split(",").flatMap((range) => {
    const [, first = "", last = first] = /^(\d{1,6})(?:-(\d{1,6}))?$/.exec(range) ?? [];
    const length = Number(last) - Number(first) + 1;
    if (first === "" || length < 1)
      throw new Error(`BENCH_SEEDS must be like 1-20,35, not ${text}.`);
    return Array.from({ length }, (_, index) => Number(first) + index);
  });
}

function summaryOf({ schedule, struck, errors }: Trial): string {
  const kinds = struck.map(({ kind }) => kind).join(", ") || "no fault";
  const recovered = errors.length > 0 ? `, after the errors ${errors.join(", ")}` : "";
  return `Schedule ${schedule.seed} held against ${kinds}${recovered}.`;
}

function strikesOf(kind: FaultKind, trials: Trial[]): Figure {
  const planned = trials
    .flatMap(({ schedule }) => schedule.faults)
    .filter((it) => it.kind === kind);
  const struck = trials.flatMap((trial) => trial.struck).filter((it) => it.kind === kind);
  return { name: `${kind}: of ${planned.length}, struck`, value: struck.length, unit: "" };
}
