import { sum } from "../../base/values.ts";

export const Z_95 = 1.959963984540054;

/** A unit is cases that rise and fall together: a case alone, or an original with its twins. */
export interface Units {
  /** How many cases each has. */
  sizes: readonly number[];
  /** For each, the sum of its cases' pass rates. */
  totals: readonly number[];
}

type UnitNames = readonly (string | undefined)[];

/** Every variant goes through much the same cases, so the places of the last ones are kept. */
let last: { names: UnitNames; places: number[]; sizes: number[] } = {
  names: [],
  places: [],
  sizes: [],
};

/** Adds up each case's value by the name of its unit. A case without one stands alone. */
export function unitsOf(names: UnitNames, values: readonly number[]): Units {
  if (names.length !== last.names.length || names.some((name, at) => name !== last.names[at])) {
    const known = new Map<string | number, number>();
    const sizes: number[] = [];
    const places = names.map((name, at) => {
      const place = known.get(name ?? at) ?? known.size;
      known.set(name ?? at, place);
      sizes[place] = (sizes[place] ?? 0) + 1;
      return place;
    });
    last = { names, places, sizes };
  }
  const { places, sizes } = last;
  if (sizes.length === values.length) return { sizes, totals: values };
  const totals = sizes.map(() => 0);
  places.forEach((place, at) => (totals[place] = (totals[place] ?? 0) + (values[at] ?? 0)));
  return { sizes, totals };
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
  return wilson(spreadOf(units).rate, Math.min(runs, effectiveTrials(units)));
}

/**
 * The runs of one unit are not independent, so they are worth fewer trials (Kish's effective
 * sample size): as many as there are units when each always passes or always fails, and more as
 * their rates lie closer together. Units of unequal size are worth fewer still. The added 1 leans
 * towards the number of units when there is little spread to measure, as at 0% and 100%.
 */
function effectiveTrials(units: Units): number {
  const { cases, rate, squares } = spreadOf(units);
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

function spreadOf({ sizes, totals }: Units): { cases: number; rate: number; squares: number } {
  const cases = sum(sizes);
  const rate = sum(totals) / cases;
  const squares = totals.reduce(
    (all, total, at) => all + (total - (sizes[at] ?? 0) * rate) ** 2,
    0,
  );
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
  const [names, differences] = [cases.map((one) => one.unit), cases.map((one) => one.difference)];
  return pairedIntervalOf(unitsOf(names, differences));
}

/** The same, from the sum of each unit's differences. */
export function pairedIntervalOf({ sizes, totals }: Units): [number, number] {
  const count = sum(sizes);
  const lead = sum(totals);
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

function dot(left: readonly number[], right: readonly number[]): number {
  return left.reduce((total, one, at) => total + one * (right[at] ?? 0), 0);
}
