import type { Rates } from "../../../schemas/report.ts";
import { passRateInterval, standardError, unitsOf, type UnitNumbers } from "./interval.ts";
import { leastOf, totalOf } from "./vectors.ts";

/** How one variant did on each of some cases. */
export interface Scores {
  passed: Float64Array;
  /** Passed, failed and unsettled runs. At least 1. */
  scored: Float64Array;
  /** The one over the other. */
  rates: Float64Array;
  /** Cases of one unit are not independent. */
  units: UnitNumbers;
}

/** Every case weighs the same, however many rounds it has. */
export function ratesOf(scores: Scores): Rates {
  return {
    ...estimateOf(scores),
    standardError: summaryOf(scores).standardError,
    // pass^k = C(c, k) / C(n, k), for c passes in n runs: Yao et al. (2024), τ-bench.
    passHatK: byRounds(chancesOfAll("passed", scores)),
    // pass@k = 1 − C(n − c, k) / C(n, k): Chen et al. (2021), HumanEval.
    passAtK: byRounds(chancesOfAll("failed", scores).map((chance) => 1 - chance)),
  };
}

export function passRateOf({ rates }: Scores): number | null {
  return rates.length > 0 ? totalOf(rates) / rates.length : null;
}

export function estimateOf(scores: Scores): Pick<Rates, "passRate" | "interval"> {
  return { passRate: passRateOf(scores), interval: [...summaryOf(scores).interval] };
}

type Summary = Pick<Rates, "interval" | "standardError">;

/** The leaderboard and the splits that hold every case ask about the same scores. */
const summaries = new WeakMap<Scores, Summary>();

function summaryOf(scores: Scores): Summary {
  const known = summaries.get(scores);
  if (known) return known;
  const units = unitsOf(scores.units, scores.rates);
  const interval = passRateInterval(units, totalOf(scores.scored));
  const summary = { interval, standardError: standardError(units) };
  summaries.set(scores, summary);
  return summary;
}

/**
 * The chance that k runs drawn from a case have all passed, or all failed, for k from 1 to the
 * fewest runs that a case has. A running product, since the binomials themselves overflow.
 */
function chancesOfAll(wanted: "passed" | "failed", { passed, scored }: Scores): number[] {
  if (scored.length === 0) return [];
  const totals = new Float64Array(leastOf(scored));
  for (let at = 0; at < scored.length; at++) {
    const runs = scored[at] ?? 0;
    const own = wanted === "passed" ? (passed[at] ?? 0) : runs - (passed[at] ?? 0);
    for (let drawn = 0, chance = 1; drawn < totals.length && drawn < own; drawn++) {
      chance *= (own - drawn) / (runs - drawn);
      totals[drawn] = (totals[drawn] ?? 0) + chance;
    }
  }
  return Array.from(totals, (total) => total / scored.length);
}

function byRounds(chances: readonly number[]): Record<string, number> {
  return Object.fromEntries(chances.map((chance, index) => [index + 1, chance]));
}
