import type { Projection, Usage, VariantResult } from "../../../schemas/report.ts";
import { mean } from "../../base/values.ts";

/** Equal figures can differ by this much when their parts were added in another order. */
export const ROUNDING = 1e-12;

/** Adds up dollars or seconds, and keeps count of the runs that gave no figure. */
export interface Meter {
  known: number;
  runs: number;
  unknownRuns: number;
}

export function emptyMeter(): Meter {
  return { known: 0, runs: 0, unknownRuns: 0 };
}

export function addReading(meter: Meter, amount: number | undefined): void {
  meter.runs += 1;
  if (amount === undefined) meter.unknownRuns += 1;
  else meter.known += amount;
}

/** Of `runs` in all, those that the meter was not given count as giving no figure. */
export function addUnread(meter: Meter, runs: number): void {
  meter.unknownRuns += runs - meter.runs;
  meter.runs = runs;
}

export function usageOf({ known, runs, unknownRuns }: Meter, passes: number): Usage {
  if (runs === 0 || unknownRuns > 0)
    return { total: null, perRun: null, perPass: null, unknownRuns };
  const perPass = passes > 0 ? known / passes : null;
  return { total: known, perRun: known / runs, perPass, unknownRuns };
}

export function project(cost: Usage, time: Usage, volume: number): Projection {
  const scaled = ({ perRun }: Usage): number | null => (perRun === null ? null : perRun * volume);
  return { usd: scaled(cost), seconds: scaled(time) };
}

/** The medians are those of the ranked variants whose cost is known. It takes two to have any. */
export function markGoodValue(variants: readonly VariantResult[]): VariantResult[] {
  const priced = variants.flatMap(({ hash, rank, passRate, cost: { perRun } }) =>
    rank === null || passRate === null || perRun === null ? [] : { hash, passRate, perRun },
  );
  if (priced.length < 2) return [...variants];
  const mostCost = median(priced.map(({ perRun }) => perRun)) + ROUNDING;
  const leastRate = median(priced.map(({ passRate }) => passRate)) - ROUNDING;
  const marks = new Map(
    priced.map(({ hash, passRate, perRun }) => [
      hash,
      passRate > 0 && passRate >= leastRate && perRun <= mostCost,
    ]),
  );
  return variants.map((variant) => ({ ...variant, goodValue: marks.get(variant.hash) ?? null }));
}

function median(numbers: readonly number[]): number {
  const sorted = numbers.toSorted((left, right) => left - right);
  const middle = (sorted.length - 1) / 2;
  return mean(sorted.slice(Math.floor(middle), Math.ceil(middle) + 1));
}
