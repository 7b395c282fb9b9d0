import type { Criterion } from "../../../schemas/criterion.ts";
import type { Verdict } from "../../../schemas/grade.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import { suiteOf, type GradedCase, type GradedRun } from "../../grading/grades.ts";
import { groupBy, mean, oncePer, sum } from "../../base/values.ts";
import { IS_OF_KIND } from "./run-kinds.ts";
import { addReading, addUnread, emptyMeter, type Meter } from "./usage.ts";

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

type Amounts = (number | undefined)[];

/** What one case adds to the tallies. */
export interface CaseMarks {
  /** Places in `RUN_MARKS`. */
  runs: number[];
  /** For each run. Absent if none has one, as is usual of imported answers. */
  costs: Amounts | undefined;
  times: Amounts | undefined;
  faults: Pick<GradedRun, "variantHash" | "costUsd">[];
  /** Each variant's mean of each metric. */
  metrics: { variantHash: Hash; name: string; value: number }[];
}

interface RunMark extends Pick<GradedRun, "variantHash" | "verdict"> {
  kinds: readonly (typeof TALLIED)[number][];
  /** Whether it counts towards the plan's rounds. */
  fills: boolean;
}

const RUN_MARKS: RunMark[] = [];

/** A mark is kept for every run, so each distinct one is made once. */
const markOf = oncePer((variantHash: Hash) =>
  oncePer((verdict: Verdict) =>
    oncePer((names: string) => {
      const kinds = TALLIED.filter((kind) => names.includes(kind));
      return oncePer(
        (fills: boolean) => RUN_MARKS.push({ variantHash, verdict, kinds, fills }) - 1,
      );
    }),
  ),
);

export function marksOf({ placed, runs, uncounted }: GradedCase, rounds: number): CaseMarks {
  const amountsIf = (name: "costUsd" | "seconds"): Amounts | undefined =>
    runs.some((run) => run[name] !== undefined) ? [] : undefined;
  const [costs, times] = [amountsIf("costUsd"), amountsIf("seconds")];
  const marks: CaseMarks = { runs: [], costs, times, faults: [], metrics: [] };
  for (const [variantHash, own] of groupBy(runs, (run) => run.variantHash)) {
    for (const [at, run] of own.entries()) {
      const kinds = TALLIED.filter((kind) => IS_OF_KIND[kind](run)).join();
      marks.runs.push(markOf(variantHash)(run.verdict)(kinds)(at < rounds));
      costs?.push(run.costUsd);
      times?.push(run.seconds);
    }
    for (const [name, value] of meanMetrics(own, placed.content.truth.criteria))
      marks.metrics.push({ variantHash, name, value });
  }
  for (const { variantHash, outcome, costUsd } of uncounted)
    if (outcome === "harness-fault") marks.faults.push({ variantHash, costUsd });
  return marks;
}

export interface Tallier {
  add(marks: CaseMarks): void;
  /** By variant hash. Call it once, after the last case. */
  close(): Map<Hash, Tally>;
}

export function openTallier(): Tallier {
  const tallies = new Map<Hash, Tally>();
  // Runs are counted by their marks, which are few, and the marks are only read at the end.
  const counts: (number | undefined)[] = [];
  function tallyOf(variantHash: Hash): Tally {
    let tally = tallies.get(variantHash);
    if (!tally) tallies.set(variantHash, (tally = emptyTally()));
    return tally;
  }
  function addAmounts(meter: "cost" | "time", runs: readonly number[], amounts: Amounts): void {
    runs.forEach((place, at) => {
      const mark = RUN_MARKS[place];
      if (mark) addReading(tallyOf(mark.variantHash)[meter], amounts[at]);
    });
  }
  return {
    add({ runs, costs, times, faults, metrics }) {
      countMarks(counts, runs);
      if (costs) addAmounts("cost", runs, costs);
      if (times) addAmounts("time", runs, times);
      for (const { variantHash, name, value } of metrics) {
        const known = tallyOf(variantHash).metrics;
        const means = known.get(name) ?? [];
        means.push(value);
        known.set(name, means);
      }
      for (const { variantHash, costUsd } of faults)
        addReading(tallyOf(variantHash).faults, costUsd);
    },
    close() {
      for (const [place, { variantHash, verdict, kinds, fills }] of RUN_MARKS.entries()) {
        const runs = counts[place];
        if (!runs) continue;
        const tally = tallyOf(variantHash);
        tally.verdicts[verdict] += runs;
        for (const kind of kinds) tally[kind] += runs;
        if (fills) tally.filled += runs;
      }
      for (const { verdicts, cost, time } of tallies.values())
        for (const meter of [cost, time]) addUnread(meter, sum(Object.values(verdicts)));
      return tallies;
    },
  };
}

function countMarks(counts: (number | undefined)[], runs: readonly number[]): void {
  for (let at = 0; at < runs.length; at++) {
    const place = runs[at] ?? 0;
    counts[place] = (counts[place] ?? 0) + 1;
  }
}

/** Scores that have no mean together are left to their suite's part of the report. */
function meanMetrics(
  runs: readonly GradedRun[],
  criteria: readonly Criterion[],
): [name: string, mean: number][] {
  const named = runs.flatMap(({ grades }) =>
    criteria.flatMap((criterion, at) =>
      suiteOf(criterion)?.scoresApart ? [] : Object.entries(grades[at]?.metrics ?? {}),
    ),
  );
  return [...groupBy(named, (entry) => entry[0])].map(([name, entries]) => [
    name,
    mean(entries.map((entry) => entry[1])),
  ]);
}
