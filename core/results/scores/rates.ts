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
  const { allPassed, allFailed } = chancesOf(scores);
  return {
    ...estimateOf(scores),
    standardError: summaryOf(scores).standardError,
    // pass^k = C(c, k) / C(n, k), for c passes in n runs: Yao et al. (2024), τ-bench.
    passHatK: byRounds(allPassed),
    // pass@k = 1 − C(n − c, k) / C(n, k): Chen et al. (2021), HumanEval.
    passAtK: byRounds(allFailed.map((chance) => 1 - chance)),
  };
}

export function passRateOf(scores: Scores): number | null {
  return summaries.get(scores)?.passRate ?? meanOf(scores.rates);
}

function meanOf(rates: Float64Array): number | null {
  return rates.length > 0 ? totalOf(rates) / rates.length : null;
}

export function estimateOf(scores: Scores): Pick<Rates, "passRate" | "interval"> {
  const { passRate, interval } = summaryOf(scores);
  return { passRate, interval: [...interval] };
}

type Summary = Pick<Rates, "passRate" | "interval" | "standardError">;

/** The leaderboard and the splits that hold every case ask about the same scores. */
const summaries = new WeakMap<Scores, Summary>();

function summaryOf(scores: Scores): Summary {
  const known = summaries.get(scores);
  if (known) return known;
  const units = unitsOf(scores.units, scores.rates);
  const interval = passRateInterval(units, totalOf(scores.scored));
  const summary = { passRate: meanOf(scores.rates), interval, standardError: standardError(units) };
  summaries.set(scores, summary);
  return summary;
}

/**
 * The chance that k runs drawn from a case have all passed, or all failed, for k from 1 to the
 * fewest runs that a case has. A running product, since the binomials themselves overflow.
 */
function chancesOf(scores: Scores): Record<"allPassed" | "allFailed", number[]> {
  const { length } = scores.scored;
  const draws = length === 0 ? 0 : leastOf(scores.scored);
  const chances = new Float64Array(length);
  const ofAll = (havePassed: boolean): number[] => {
    chances.fill(1);
    return Array.from(
      { length: draws },
      (_, drawn) => drawOneMore(chances, scores, havePassed, drawn) / length,
    );
  };
  return { allPassed: ofAll(true), allFailed: ofAll(false) };
}

/** Updates each case's chance, and returns their sum. */
function drawOneMore(
  chances: Float64Array,
  { passed, scored }: Scores,
  havePassed: boolean,
  drawn: number,
): number {
  let total = 0;
  for (let at = 0; at < chances.length; at++) {
    const runs = scored[at] ?? 0;
    const own = havePassed ? (passed[at] ?? 0) : runs - (passed[at] ?? 0);
    total += chances[at] = own > drawn ? (chances[at] ?? 0) * ((own - drawn) / (runs - drawn)) : 0;
  }
  return total;
}

function byRounds(chances: readonly number[]): Record<string, number> {
  return Object.fromEntries(chances.map((chance, index) => [index + 1, chance]));
}
