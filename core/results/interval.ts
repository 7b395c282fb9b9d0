import { mean, sum } from "../system/collections.ts";

const Z_95 = 1.959963984540054;

/** The standard error of the mean of the cases' pass rates. It takes two cases to have one. */
export function standardError(rates: readonly number[]): number | null {
  if (rates.length < 2) return null;
  return Math.sqrt(sumOfSquares(rates) / (rates.length - 1) / rates.length);
}

/** A 95% interval for the mean of the cases' pass rates, which rest on `runs` runs in all. */
export function passRateInterval(rates: readonly number[], runs: number): [number, number] {
  if (rates.length === 0) return [0, 1];
  return wilson(mean(rates), Math.min(runs, effectiveTrials(rates)));
}

/**
 * Rounds of one case are not independent, so the runs are worth fewer trials (Kish's effective
 * sample size): as many as there are cases when each case always passes or always fails, and more
 * as the cases' rates lie closer together. The added 1 leans towards the number of cases when
 * there is little spread to measure, and gives exactly that at 0% and 100%.
 */
function effectiveTrials(rates: readonly number[]): number {
  const rate = mean(rates);
  const widestSpread = rates.length * rate * (1 - rate);
  return (rates.length * (widestSpread + 1)) / (sumOfSquares(rates) + 1);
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

function sumOfSquares(rates: readonly number[]): number {
  const centre = mean(rates);
  return sum(rates.map((rate) => (rate - centre) ** 2));
}
