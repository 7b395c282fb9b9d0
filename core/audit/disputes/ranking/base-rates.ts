// Wrong keys come in clusters: one careless source, one misread convention.
import { groupBy, sum } from "../../../base/system/collections.ts";
import { ASSUMED, shrunk, type Tally } from "./priors.ts";

/** A case with no type is compared with this many on each side, as likely written with it. */
const NEIGHBOURS = 25;
/** How many cases the environment's rate may weigh against a case's peers. The runs choose. */
const POOLINGS = [10, 20, 40, 80, 160, 320, 640];
/** For each pooling, which starts where the one before it ended. */
const ITERATIONS = 8;

export interface Observation {
  type: string | undefined;
  /** The likelihood ratio of its runs, for a wrong truth against a sound one. */
  evidence: number;
}

/** Bayes' rule. */
export function posterior(rate: number, evidence: number): number {
  return (rate * evidence) / (rate * evidence + 1 - rate);
}

/**
 * For each case, the share of wrong truths among its peers, by expectation-maximisation.
 * A case is never its own peer, so pooling is chosen by how well it predicts cases left out.
 */
export function baseRates(cases: readonly Observation[]): number[] {
  const types = [...groupBy(cases.keys(), (position) => cases[position]?.type)];
  let rates = cases.map(() => ASSUMED.wrongKeys);
  const fits = POOLINGS.map((pooling) => {
    for (let iteration = 0; iteration < ITERATIONS; iteration++) {
      const doubts = cases.map(({ evidence }, at) => posterior(rates[at] ?? 0, evidence));
      const overall = shrunk({ total: sum(doubts), count: doubts.length }, ASSUMED.wrongKeys);
      rates = fromPeers(types, doubts, (peers) => shrunk(peers, overall, pooling));
    }
    const fit = sum(
      rates.map((rate, at) => Math.log(rate * (cases[at]?.evidence ?? 1) + 1 - rate)),
    );
    return { rates, fit };
  });
  return fits.reduce((best, one) => (one.fit > best.fit ? one : best)).rates;
}

/** The rate that `rateOf` makes of each case's peers. */
function fromPeers(
  types: readonly [string | undefined, number[]][],
  doubts: readonly number[],
  rateOf: (peers: Tally) => number,
): number[] {
  const rates = [...doubts];
  for (const [type, positions] of types) {
    const reach = type === undefined ? NEIGHBOURS : positions.length;
    let running = 0;
    const before = [0, ...positions.map((position) => (running += doubts[position] ?? 0))];
    positions.forEach((position, place) => {
      const from = Math.max(0, place - reach);
      const to = Math.min(positions.length, place + reach + 1);
      const total = (before[to] ?? 0) - (before[from] ?? 0) - (doubts[position] ?? 0);
      rates[position] = rateOf({ total, count: to - from - 1 });
    });
  }
  return rates;
}
