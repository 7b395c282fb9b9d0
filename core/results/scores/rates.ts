import type { Rates } from "../../../schemas/report.ts";
import { passRateInterval, standardError, unitsOf, type UnitNumbers } from "./interval.ts";
import { difference, leastOf, totalOf } from "./vectors.ts";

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
  const { passed, scored } = scores;
  return {
    ...estimateOf(scores),
    standardError: summaryOf(scores).standardError,
    // pass^k = C(c, k) / C(n, k), for c passes in n runs: Yao et al. (2024), τ-bench.
    passHatK: byRounds(chancesOfAll(passed, scored)),
    // pass@k = 1 − C(n − c, k) / C(n, k): Chen et al. (2021), HumanEval.
    passAtK: byRounds(chancesOfAll(difference(scored, passed), scored).map((chance) => 1 - chance)),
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
 * The chance that k runs drawn from a case are all among its `wanted` ones, for k from 1 to the
 * fewest runs that a case has. A running product, since the binomials themselves overflow.
 */
function chancesOfAll(wanted: Float64Array, scored: Float64Array): number[] {
  if (scored.length === 0) return [];
  const chances = new Float64Array(scored.length).fill(1);
  return Array.from(
    { length: leastOf(scored) },
    (_, drawn) => drawOneMore(chances, wanted, scored, drawn) / scored.length,
  );
}

/** Updates each case's chance, and returns their sum. */
function drawOneMore(
  chances: Float64Array,
  wanted: Float64Array,
  scored: Float64Array,
  drawn: number,
): number {
  let total = 0;
  for (let at = 0; at < chances.length; at++) {
    const next = Math.max(0, (wanted[at] ?? 0) - drawn) / ((scored[at] ?? 0) - drawn);
    total += chances[at] = (chances[at] ?? 0) * next;
  }
  return total;
}

function byRounds(chances: readonly number[]): Record<string, number> {
  return Object.fromEntries(chances.map((chance, index) => [index + 1, chance]));
}
