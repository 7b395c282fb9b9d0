import { dot, totalOf } from "./vectors.ts";

export const Z_95 = 1.959963984540054;

/** A unit is cases that rise and fall together: a case alone, or an original with its twins. */
export interface Units {
  /** How many cases each has. */
  sizes: Float64Array;
  /** For each, the sum of its cases' pass rates. */
  totals: Float64Array;
}

/** For each case, a number that names its unit. Absent if every case stands alone. */
export type UnitNumbers = Int32Array | undefined;

export function numberUnits(names: readonly string[]): Int32Array {
  const numbers = new Map<string, number>();
  for (const name of names) if (!numbers.has(name)) numbers.set(name, numbers.size);
  return new Int32Array(names.map((name) => numbers.get(name) ?? 0));
}

/** The sizes of cases that stand alone. A report asks for as many again and again. */
let ones = new Float64Array();

/** Adds up each case's value by its unit. */
export function unitsOf(units: UnitNumbers, values: Float64Array): Units {
  if (!units) {
    if (ones.length !== values.length) ones = new Float64Array(values.length).fill(1);
    return { sizes: ones, totals: values };
  }
  const [sizes, totals] = [new Float64Array(values.length), new Float64Array(values.length)];
  const places: (number | undefined)[] = [];
  let count = 0;
  units.forEach((unit, at) => {
    const place = (places[unit] ??= count++);
    sizes[place] = (sizes[place] ?? 0) + 1;
    totals[place] = (totals[place] ?? 0) + (values[at] ?? 0);
  });
  return { sizes: sizes.subarray(0, count), totals: totals.subarray(0, count) };
}

/**
 * The clustered standard error of the mean of the cases' pass rates: Miller (2024), "Adding Error
 * Bars to Evals". It takes two units to have one.
 */
export function standardError(units: Units): number | null {
  if (units.sizes.length < 2) return null;
  const { cases, squares } = spreadOf(units);
  return Math.sqrt((squares * units.sizes.length) / (units.sizes.length - 1)) / cases;
}

/** A 95% interval for the mean of the cases' pass rates, which rest on `runs` runs in all. */
export function passRateInterval(units: Units, runs: number): [number, number] {
  if (units.sizes.length === 0) return [0, 1];
  const spread = spreadOf(units);
  return wilson(spread.rate, Math.min(runs, effectiveTrials(units, spread)));
}

/**
 * The runs of one unit are not independent, so they are worth fewer trials (Kish's effective
 * sample size): as many as there are units when each always passes or always fails, and more as
 * their rates lie closer together. Units of unequal size are worth fewer still. The added 1 leans
 * towards the number of units when there is little spread to measure, as at 0% and 100%.
 */
function effectiveTrials(units: Units, { cases, rate, squares }: Spread): number {
  const evenUnits = cases ** 2 / dot(units.sizes, units.sizes);
  const spread = squares * (evenUnits / cases) ** 2;
  const widestSpread = evenUnits * rate * (1 - rate);
  return (evenUnits * (widestSpread + 1)) / (spread + 1);
}

/**
 * Wilson's score interval with continuity correction: method 4 of Newcombe (1998). Without the
 * correction, it holds a true rate of 95% only 92% of the time at 20 trials.
 */
function wilson(rate: number, trials: number): [number, number] {
  const bound = (side: -1 | 1): number => {
    const corrected = rate + side / (2 * trials);
    if (corrected <= 0) return 0;
    if (corrected >= 1) return 1;
    const pull = Z_95 ** 2 / trials;
    const reach = Math.sqrt(pull * corrected * (1 - corrected) + pull ** 2 / 4);
    return (corrected + pull / 2 + side * reach) / (1 + pull);
  };
  return [bound(-1), bound(1)];
}

type Spread = Record<"cases" | "rate" | "squares", number>;

function spreadOf({ sizes, totals }: Units): Spread {
  const cases = totalOf(sizes);
  const rate = totalOf(totals) / cases;
  let squares = 0;
  for (let at = 0; at < totals.length; at++) {
    const deviation = (totals[at] ?? 0) - (sizes[at] ?? 0) * rate;
    squares += deviation * deviation;
  }
  return { cases, rate, squares };
}

/** By how much one variant's pass rate on a case exceeds another's. */
export interface CaseDifference {
  unit: string;
  difference: number;
}

/**
 * A 95% interval for the mean difference: every value that a paired sign-flip test, in its normal
 * approximation, would not reject. As in Bonett and Price's interval for paired proportions, the
 * spread includes one imagined unit that was won and one that was lost. They keep the interval
 * from shrinking to nothing when few cases differ.
 */
export function pairedInterval(cases: readonly CaseDifference[]): [number, number] {
  const units = numberUnits(cases.map((one) => one.unit));
  return pairedIntervalOf(unitsOf(units, new Float64Array(cases.map((one) => one.difference))));
}

/** The same, from the sum of each unit's differences. */
export function pairedIntervalOf({ sizes, totals }: Units): [number, number] {
  const count = totalOf(sizes);
  const lead = totalOf(totals);
  const imagined = 2 * (count / sizes.length) ** 2;

  // (lead − count·δ)² ≤ z²·(Σ(total − size·δ)² + imagined), written as a·δ² − 2b·δ + c ≤ 0.
  const a = count ** 2 - Z_95 ** 2 * dot(sizes, sizes);
  const b = count * lead - Z_95 ** 2 * dot(sizes, totals);
  const c = lead ** 2 - Z_95 ** 2 * (dot(totals, totals) + imagined);
  // So few units reject nothing.
  if (a <= 0) return [-1, 1];
  const reach = Math.sqrt(b ** 2 - a * c);
  return [Math.max(-1, (b - reach) / a), Math.min(1, (b + reach) / a)];
}
