import type { Rates } from "../../../schemas/report.ts";
import { mean, sum } from "../../base/values.ts";
import { passRateInterval, standardError, unitsOf, type Units } from "./interval.ts";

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
  const { passes, runs, units } = summaryOf(scores);
  const allPass = chancesOfAll(passes, runs);
  const nonePass = chancesOfAll(
    passes.map((passed, at) => (runs[at] ?? 0) - passed),
    runs,
  );
  return {
    ...estimateOf(scores),
    standardError: standardError(units),
    // pass^k = C(c, k) / C(n, k), for c passes in n runs: Yao et al. (2024), τ-bench.
    passHatK: byRounds(allPass),
    // pass@k = 1 − C(n − c, k) / C(n, k): Chen et al. (2021), HumanEval.
    passAtK: byRounds(nonePass.map((chance) => 1 - chance)),
  };
}

export function passRateOf(scores: readonly CaseScore[]): number | null {
  return summaryOf(scores).passRate;
}

export function estimateOf(scores: readonly CaseScore[]): Pick<Rates, "passRate" | "interval"> {
  const { passRate, interval } = summaryOf(scores);
  return { passRate, interval: [...interval] };
}

interface Summary extends Pick<Rates, "passRate" | "interval"> {
  /** By case. */
  passes: number[];
  runs: number[];
  units: Units;
}

/** The leaderboard and the splits that hold every case ask about the same lists. */
const summaries = new WeakMap<readonly CaseScore[], Summary>();

function summaryOf(scores: readonly CaseScore[]): Summary {
  const known = summaries.get(scores);
  if (known) return known;
  const [passes, runs, rates]: [number[], number[], number[]] = [[], [], []];
  const names = scores.map(({ passed, scored, unit }) => {
    passes.push(passed);
    runs.push(scored);
    rates.push(passed / scored);
    return unit;
  });
  const units = unitsOf(names, rates);
  const passRate = rates.length > 0 ? mean(rates) : null;
  const summary = { passes, runs, units, passRate, interval: passRateInterval(units, sum(runs)) };
  summaries.set(scores, summary);
  return summary;
}

/**
 * The chance that k runs drawn from a case are all among its `wanted` ones, for k from 1 to the
 * fewest runs that a case has. A running product, since the binomials themselves overflow.
 */
function chancesOfAll(wanted: readonly number[], runs: readonly number[]): number[] {
  if (runs.length === 0) return [];
  const fewest = runs.reduce((least, scored) => Math.min(least, scored), Infinity);
  const totals = new Array<number>(fewest).fill(0);
  wanted.forEach((own, at) => {
    let chance = 1;
    for (let drawn = 0; drawn < Math.min(fewest, own); drawn++) {
      chance *= (own - drawn) / ((runs[at] ?? 0) - drawn);
      totals[drawn] = (totals[drawn] ?? 0) + chance;
    }
  });
  return totals.map((total) => total / runs.length);
}

function byRounds(chances: readonly number[]): Record<string, number> {
  return Object.fromEntries(chances.map((chance, index) => [index + 1, chance]));
}
