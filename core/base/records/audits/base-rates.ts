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
  const groups = [...groupBy(types.keys(), (at) => types[at])].map(([type, members]) => ({
    members: new Int32Array(members),
    reach: type === null ? NEIGHBOURS : members.length,
    totals: new Float64Array(members.length + 1),
  }));
  const rates = new Float64Array(evidence.length).fill(WRONG_KEYS);
  const doubts = new Float64Array(evidence.length);
  const fits = POOLINGS.map((pooling) => {
    for (let iteration = 0; iteration < ITERATIONS; iteration++) {
      const total = updateDoubts(doubts, rates, evidence);
      const overall = (total + ASSUMED_CASES * WRONG_KEYS) / (doubts.length + ASSUMED_CASES);
      for (const peers of groups) {
        updateTotals(peers, doubts);
        updateRates(rates, peers, doubts, pooling, overall);
      }
    }
    return { rates: rates.slice(), fit: logLikelihood(rates, evidence) };
  });
  return fits.reduce((best, one) => (one.fit > best.fit ? one : best)).rates;
}

/** The cases of one type. */
interface Peers {
  members: Int32Array;
  /** How many on each side of a member count for it. */
  reach: number;
  /** For each place, the sum of the doubts of the members before it. */
  totals: Float64Array;
}

// Each pass is a function of its own, which V8 optimises at once and for good.

/** Returns their sum. */
function updateDoubts(doubts: Float64Array, rates: Float64Array, evidence: Float64Array): number {
  let total = 0;
  for (let at = 0; at < doubts.length; at++)
    total += doubts[at] = posterior(rates[at] ?? 0, evidence[at] ?? 0);
  return total;
}

function updateTotals({ members, totals }: Peers, doubts: Float64Array): void {
  let total = 0;
  for (let place = 0; place < members.length; place++)
    totals[place + 1] = total += doubts[members[place] ?? 0] ?? 0;
}

function updateRates(
  rates: Float64Array,
  { members, reach, totals }: Peers,
  doubts: Float64Array,
  pooling: number,
  overall: number,
): void {
  for (let place = 0; place < members.length; place++) {
    const at = members[place] ?? 0;
    const from = Math.max(0, place - reach);
    const to = Math.min(members.length, place + reach + 1);
    const peers = (totals[to] ?? 0) - (totals[from] ?? 0) - (doubts[at] ?? 0);
    rates[at] = (peers + pooling * overall) / (to - from - 1 + pooling);
  }
}

function logLikelihood(rates: Float64Array, evidence: Float64Array): number {
  let total = 0;
  for (let at = 0; at < rates.length; at++) {
    const rate = rates[at] ?? 0;
    total += Math.log(rate * (evidence[at] ?? 1) + 1 - rate);
  }
  return total;
}
