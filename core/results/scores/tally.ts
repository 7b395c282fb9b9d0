import type { Criterion } from "../../../schemas/criterion.ts";
import type { Verdict } from "../../../schemas/grade.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import { suiteOf, type GradedCase, type GradedRun } from "../../grading/grades.ts";
import { groupBy, mean } from "../../base/values.ts";
import { IS_OF_KIND } from "./run-kinds.ts";
import { addReading, emptyMeter, type Meter } from "./usage.ts";

/** What a report keeps of one variant's runs as the cases stream past. */
export interface Tally {
  verdicts: Record<Verdict, number>;
  unparsed: number;
  abstained: number;
  wrong: number;
  unjudged: number;
  /** Runs that count towards the plan's rounds. Further rounds make up for no missing one. */
  filled: number;
  cost: Meter;
  time: Meter;
  /** The cost of its harness faults. */
  faults: Meter;
  /** For each metric, its mean on every case that has it. */
  metrics: Map<string, number[]>;
}

const TALLIED = ["unparsed", "abstained", "wrong", "unjudged"] as const;

export function emptyTally(): Tally {
  const verdicts = { passed: 0, failed: 0, unsettled: 0, skipped: 0 };
  return {
    verdicts,
    unparsed: 0,
    abstained: 0,
    wrong: 0,
    unjudged: 0,
    filled: 0,
    cost: emptyMeter(),
    time: emptyMeter(),
    faults: emptyMeter(),
    metrics: new Map(),
  };
}

/** Adds one case to the tallies, which are kept by variant hash. */
export function tallyCase(tallies: Map<Hash, Tally>, graded: GradedCase, rounds: number): void {
  const tallyOf = (variantHash: Hash): Tally => {
    const tally = tallies.get(variantHash) ?? emptyTally();
    tallies.set(variantHash, tally);
    return tally;
  };
  for (const [variantHash, runs] of groupBy(graded.runs, (run) => run.variantHash)) {
    addRuns(tallyOf(variantHash), runs, rounds);
    addMetrics(tallyOf(variantHash), runs, graded.placed.content.truth.criteria);
  }
  for (const { variantHash, outcome, costUsd } of graded.uncounted) {
    if (outcome === "harness-fault") addReading(tallyOf(variantHash).faults, costUsd);
  }
}

function addRuns(tally: Tally, runs: readonly GradedRun[], rounds: number): void {
  for (const run of runs) {
    addReading(tally.cost, run.costUsd);
    addReading(tally.time, run.seconds);
    tally.verdicts[run.verdict] += 1;
    for (const kind of TALLIED) if (IS_OF_KIND[kind](run)) tally[kind] += 1;
  }
  tally.filled += Math.min(runs.length, rounds);
}

/** Scores that have no mean together are left to their suite's part of the report. */
function addMetrics(
  tally: Tally,
  runs: readonly GradedRun[],
  criteria: readonly Criterion[],
): void {
  const named = runs.flatMap(({ grades }) =>
    criteria.flatMap((criterion, at) =>
      suiteOf(criterion)?.scoresApart ? [] : Object.entries(grades[at]?.metrics ?? {}),
    ),
  );
  for (const [name, entries] of groupBy(named, (entry) => entry[0])) {
    const means = tally.metrics.get(name) ?? [];
    means.push(mean(entries.map((entry) => entry[1])));
    tally.metrics.set(name, means);
  }
}
