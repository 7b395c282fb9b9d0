import type { Rates } from "../../../schemas/report.ts";
import { mean, sum } from "../../base/values.ts";
import { passRateInterval, standardError, unitsOf } from "./interval.ts";

/** How one variant did on one case. */
export interface CaseScore {
  passed: number;
  /** Passed, failed and unsettled runs. At least 1. */
  scored: number;
  /** Cases of one unit are not independent. Without it, the case stands alone. */
  unit?: string;
}

/** Every case weighs the same, however many rounds it has. */
export function ratesOf(scores: readonly CaseScore[]): Rates {
  const allPass = chancesOfAll(scores, ({ passed }) => passed);
  const nonePass = chancesOfAll(scores, ({ passed, scored }) => scored - passed);
  return {
    ...estimateOf(scores),
    standardError: standardError(unitsOf(scores, rateOf)),
    // pass^k = C(c, k) / C(n, k), for c passes in n runs: Yao et al. (2024), τ-bench.
    passHatK: byRounds(allPass),
    // pass@k = 1 − C(n − c, k) / C(n, k): Chen et al. (2021), HumanEval.
    passAtK: byRounds(nonePass.map((chance) => 1 - chance)),
  };
}

export function passRateOf(scores: readonly CaseScore[]): number | null {
  return scores.length > 0 ? mean(scores.map(rateOf)) : null;
}

export function estimateOf(scores: readonly CaseScore[]): Pick<Rates, "passRate" | "interval"> {
  const runs = sum(scores.map(({ scored }) => scored));
  return { passRate: passRateOf(scores), interval: passRateInterval(unitsOf(scores, rateOf), runs) };
}

function rateOf({ passed, scored }: CaseScore): number {
  return passed / scored;
}

/**
 * The chance that k runs drawn from a case are all among its `wanted` ones, for k from 1 to the
 * fewest runs that a case has. A running product, since the binomials themselves overflow.
 */
function chancesOfAll(
  scores: readonly CaseScore[],
  wanted: (score: CaseScore) => number,
): number[] {
  if (scores.length === 0) return [];
  const fewest = scores.reduce((least, { scored }) => Math.min(least, scored), Infinity);
  const totals = new Array<number>(fewest).fill(0);
  for (const score of scores) {
    let chance = 1;
    for (let drawn = 0; drawn < Math.min(fewest, wanted(score)); drawn++) {
      chance *= (wanted(score) - drawn) / (score.scored - drawn);
      totals[drawn] = (totals[drawn] ?? 0) + chance;
    }
  }
  return totals.map((total) => total / scores.length);
}

function byRounds(chances: readonly number[]): Record<string, number> {
  return Object.fromEntries(chances.map((chance, index) => [index + 1, chance]));
}
