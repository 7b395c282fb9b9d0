import type { AnswerGroup, Coverage, Panel } from "../../../../schemas/audit.ts";
import { groupBy, mean, sum } from "../../../base/values.ts";
import { ballotsOf, type Ballot } from "./ballots.ts";
import {
  ASSUMED,
  fitPanel,
  shrunk,
  WRONG_ANSWERS,
  type Tally,
  type TrustedBallot,
} from "./panel.ts";

/** Enough to keep different evidence apart, and too few to show a machine's last bits. */
const DIGITS = 8;

interface AnsweredCase {
  type: string | undefined;
  answers: readonly AnswerGroup[];
}

export interface Doubt {
  /** The chance that the case's truth is wrong. */
  score: number;
  /** The same chance, from its peers alone. */
  baseRate: number;
}

/** Fits the panel, and then again without the cases that the first fit doubts. No label is used. */
export function panelOf(cases: readonly AnsweredCase[], { variants }: Coverage): Panel {
  const fit = (doubts: readonly Doubt[]): Panel =>
    fitPanel(variants, () => trustedBallots(cases, doubts));
  const panel = fit(doubtsOf(cases, fit([])));
  return {
    accuracy: precise(panel.accuracy),
    correlation: precise(panel.correlation),
    sameMistake: precise(panel.sameMistake),
    independentVotes: Number(panel.independentVotes.toFixed(2)),
    variants: panel.variants.map(({ name, accuracy, weight }) => ({
      name,
      accuracy: precise(accuracy),
      weight: precise(weight),
    })),
  };
}

/** In the order of the cases. Each is as doubtful as its most doubtful criterion. */
export function doubtsOf(cases: readonly AnsweredCase[], panel: Panel): Doubt[] {
  const evidenceOf = evidenceUnder(panel);
  const observations = cases.map(({ type, answers }) => ({
    type,
    evidence: Math.max(0, ...ballotsOf(answers).map(evidenceOf)),
  }));
  return baseRates(observations).map((baseRate, at) => ({
    score: precise(posterior(baseRate, observations[at]?.evidence ?? 0)),
    baseRate,
  }));
}

function* trustedBallots(
  cases: readonly AnsweredCase[],
  doubts: readonly Doubt[],
): Generator<TrustedBallot> {
  for (const [at, { answers }] of cases.entries()) {
    const trust = 1 - (doubts[at]?.score ?? 0);
    for (const { passes, rivals } of ballotsOf(answers)) yield { passes, rivals, trust };
  }
}

function precise(number: number): number {
  return Number(number.toPrecision(DIGITS));
}

// Votes are drawn from Pólya urns: each makes the next like it more likely, as when a task misleads
// every model. So the tenth vote says less than the second. One urn decides whether a vote is
// right, and another which wrong answer it goes to (a Dirichlet-tree multinomial).

/** Below this, agreement would stop counting for an answer. */
const LEAST_ACCURACY = 0.5;

/** How many times likelier a ballot is if one of its rivals is right than if the truth is. */
function evidenceUnder(panel: Panel): (ballot: Ballot) => number {
  const weights = new Map(panel.variants.map(({ name, weight }) => [name, weight]));
  const votesOf = (shares: ReadonlyMap<string, number>): number =>
    sum([...shares].map(([variant, share]) => share * (weights.get(variant) ?? 0)));

  const accuracy = Math.max(LEAST_ACCURACY, panel.accuracy);
  const balls = 1 / panel.correlation - 1;
  const ballsPerMistake = (1 - panel.sameMistake) / (WRONG_ANSWERS * panel.sameMistake - 1);
  /** Less the terms that are the same whichever answer is right. */
  const logLikelihood = (right: number, wrong: number): number =>
    logRising(balls * accuracy, right) +
    logRising(balls * (1 - accuracy), wrong) -
    logRising(ballsPerMistake * WRONG_ANSWERS, wrong) -
    logRising(ballsPerMistake, right);

  return ({ passes, rivals }) => {
    const forTruth = votesOf(passes);
    const forRivals = rivals.map(({ shares }) => votesOf(shares));
    const cast = forTruth + sum(forRivals);
    while (forRivals.length < WRONG_ANSWERS) forRivals.push(0);
    const ifSound = logLikelihood(forTruth, cast - forTruth);
    return mean(forRivals.map((votes) => Math.exp(logLikelihood(votes, cast - votes) - ifSound)));
  };
}

/** The logarithm of x (x + 1) … (x + n - 1), for any real n. */
function logRising(x: number, n: number): number {
  return logGamma(x + n) - logGamma(x);
}

/** Stirling's series, which is good to seven places from 7 up, less its constant term. */
function logGamma(x: number): number {
  if (x < 7) return logGamma(x + 1) - Math.log(x);
  return (x - 0.5) * Math.log(x) - x + 1 / (12 * x) - 1 / (360 * x ** 3);
}

// Wrong keys come in clusters: one careless source, one misread convention.

/** A case with no type is compared with this many on each side, as likely written with it. */
const NEIGHBOURS = 25;
/** How many cases the environment's rate may weigh against a case's peers. The runs choose. */
const POOLINGS = [10, 20, 40, 80, 160, 320, 640];
/** For each pooling, which starts where the one before it ended. */
const ITERATIONS = 8;

interface Observation {
  type: string | undefined;
  /** The likelihood ratio of its runs, for a wrong truth against a sound one. */
  evidence: number;
}

/** Bayes' rule. */
function posterior(rate: number, evidence: number): number {
  return (rate * evidence) / (rate * evidence + 1 - rate);
}

/**
 * For each case, the share of wrong truths among its peers, by expectation-maximisation.
 * A case is never its own peer, so pooling is chosen by how well it predicts cases left out.
 */
function baseRates(cases: readonly Observation[]): number[] {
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
