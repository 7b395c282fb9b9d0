import { sum } from "../system/collections.ts";

export const Z_95 = 1.959963984540054;

/** Cases that rise and fall together: a case alone, or an original with its twins. */
export interface UnitScore {
  cases: number;
  /** The sum of their pass rates. */
  total: number;
}

/**
 * The clustered standard error of the mean of the cases' pass rates: Miller (2024), "Adding Error
 * Bars to Evals". It takes two units to have one.
 */
export function standardError(units: readonly UnitScore[]): number | null {
  if (units.length < 2) return null;
  const { cases, squares } = spreadOf(units);
  return Math.sqrt((squares * units.length) / (units.length - 1)) / cases;
}

/** A 95% interval for the mean of the cases' pass rates, which rest on `runs` runs in all. */
export function passRateInterval(units: readonly UnitScore[], runs: number): [number, number] {
  if (units.length === 0) return [0, 1];
  return wilson(spreadOf(units).rate, Math.min(runs, effectiveTrials(units)));
}

/**
 * The runs of one unit are not independent, so they are worth fewer trials (Kish's effective
 * sample size): as many as there are units when each always passes or always fails, and more as
 * their rates lie closer together. Units of unequal size are worth fewer still. The added 1 leans
 * towards the number of units when there is little spread to measure, as at 0% and 100%.
 */
function effectiveTrials(units: readonly UnitScore[]): number {
  const { cases, rate, squares } = spreadOf(units);
  const evenUnits = cases ** 2 / sum(units.map((unit) => unit.cases ** 2));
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

function spreadOf(units: readonly UnitScore[]): { cases: number; rate: number; squares: number } {
  const cases = sum(units.map((unit) => unit.cases));
  const rate = sum(units.map(({ total }) => total)) / cases;
  return { cases, rate, squares: sum(units.map((unit) => (unit.total - unit.cases * rate) ** 2)) };
}
