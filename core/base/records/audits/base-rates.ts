// Wrong keys come in clusters: one careless source, one misread convention.
import { groupBy } from "../../system/collections.ts";

/** The share that is assumed until the runs show otherwise. */
const WRONG_KEYS = 0.05;
/** It weighs as much as this many cases. */
const ASSUMED_CASES = 20;
/** A case with no type is compared with this many on each side, as likely written with it. */
const NEIGHBOURS = 25;
/** How many cases the environment's rate may weigh against a case's peers. The runs choose. */
const POOLINGS = [10, 20, 40, 80, 160, 320, 640];
/** For each pooling, which starts where the one before it ended. */
const ITERATIONS = 8;

/** Bayes' rule. `evidence` is the likelihood ratio for a wrong truth against a sound one. */
export function posterior(rate: number, evidence: number): number {
  return (rate * evidence) / (rate * evidence + 1 - rate);
}

/**
 * For each case, the share of wrong truths among its peers, by expectation-maximisation.
 * A case is never its own peer, so pooling is chosen by how well it predicts cases left out.
 */
export function baseRates(types: readonly (string | null)[], evidence: Float64Array): Float64Array {
  const groups = groupBy(types.keys(), (at) => types[at]);
  const { length } = evidence;
  const rates = new Float64Array(length).fill(WRONG_KEYS);
  const doubts = new Float64Array(length);
  const runningTotals = new Float64Array(length + 1);

  function improve(pooling: number): void {
    let total = 0;
    for (let at = 0; at < length; at++)
      total += doubts[at] = posterior(rates[at] ?? 0, evidence[at] ?? 0);
    const overall = (total + ASSUMED_CASES * WRONG_KEYS) / (length + ASSUMED_CASES);
    for (const [type, members] of groups) {
      const reach = type === null ? NEIGHBOURS : members.length;
      for (let place = 0; place < members.length; place++)
        runningTotals[place + 1] = (runningTotals[place] ?? 0) + (doubts[members[place] ?? 0] ?? 0);
      for (let place = 0; place < members.length; place++) {
        const at = members[place] ?? 0;
        const from = Math.max(0, place - reach);
        const to = Math.min(members.length, place + reach + 1);
        const peers = (runningTotals[to] ?? 0) - (runningTotals[from] ?? 0) - (doubts[at] ?? 0);
        rates[at] = (peers + pooling * overall) / (to - from - 1 + pooling);
      }
    }
  }

  const fits = POOLINGS.map((pooling) => {
    for (let iteration = 0; iteration < ITERATIONS; iteration++) improve(pooling);
    const fit = rates.reduce(
      (total, rate, at) => total + Math.log(rate * (evidence[at] ?? 1) + 1 - rate),
      0,
    );
    return { rates: rates.slice(), fit };
  });
  return fits.reduce((best, one) => (one.fit > best.fit ? one : best)).rates;
}
