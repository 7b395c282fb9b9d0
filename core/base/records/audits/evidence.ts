import type { Panel, Side } from "../../../../schemas/audit.ts";
import { mean, sum } from "../../system/collections.ts";

/** The wrong answers that a task is taken to invite. Where no run passes, it hardly matters. */
export const WRONG_ANSWERS = 3;

// Votes are drawn from Pólya urns: each makes the next like it more likely, as when a task misleads
// every model. So the tenth vote says less than the second. One urn decides whether a vote is
// right, and another which wrong answer it goes to (a Dirichlet-tree multinomial).

/** Below this, agreement would stop counting for an answer. */
const LEAST_ACCURACY = 0.5;

/** How many times likelier a ballot is if one of its rivals is right than if the truth is. */
export function evidenceUnder(panel: Panel): (ballot: readonly Side[]) => number {
  const weightOf = (variant: number): number => panel.variants[variant]?.weight ?? 0;
  const votesOf = (side: Side): number =>
    sum(side.map((one) => (typeof one === "number" ? weightOf(one) : one[1] * weightOf(one[0]))));

  const accuracy = Math.max(LEAST_ACCURACY, panel.accuracy);
  const balls = 1 / panel.correlation - 1;
  const ballsPerMistake = (1 - panel.sameMistake) / (WRONG_ANSWERS * panel.sameMistake - 1);
  /** Less the terms that are the same whichever answer is right. */
  const logLikelihood = (right: number, wrong: number): number =>
    logRising(balls * accuracy, right) +
    logRising(balls * (1 - accuracy), wrong) -
    logRising(ballsPerMistake * WRONG_ANSWERS, wrong) -
    logRising(ballsPerMistake, right);

  return ([passes = [], ...rivals]) => {
    const forTruth = votesOf(passes);
    const forRivals = rivals.map(votesOf);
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
