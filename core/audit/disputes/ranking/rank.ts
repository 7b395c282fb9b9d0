import type { AnswerGroup, Coverage, Panel } from "../../../../schemas/audit.ts";
import { ballotsOf, type Ballot } from "./ballots.ts";
import { baseRates, posterior } from "./base-rates.ts";
import { fitPanel, type TrustedBallot } from "./panel.ts";
import { mean, sum } from "../../../base/system/collections.ts";
import { WRONG_ANSWERS } from "./priors.ts";

/** Enough to keep different evidence apart, and too few to show a machine's last bits. */
const DIGITS = 8;

export interface AnsweredCase {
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
