// From "Evaluating LLM Generated Detection Rules in Cybersecurity" (Sublime Security).

export interface HitCounts {
  truePositives: number;
  falsePositives: number;
  /** True positives that no rule of the feed finds, the held-out one aside. */
  uniqueTruePositives: number;
}

/** The mean of precision and of the precision of unique hits. Undefined if no hit counts. */
export function detectionScore(counts: HitCounts): number | undefined {
  const { truePositives, falsePositives, uniqueTruePositives } = counts;
  return share(truePositives + uniqueTruePositives, 2 * (truePositives + falsePositives));
}

export function share(part: number, whole: number): number | undefined {
  return whole === 0 ? undefined : part / whole;
}

/** What a valid rule is expected to cost. Undefined if no attempt was valid. */
export function costToPass(costPerAttempt: number, validShare: number): number | undefined {
  return share(costPerAttempt, validShare);
}

export function totalCost(costPerAttempt: number, attemptsUntilValid: number): number {
  return costPerAttempt * attemptsUntilValid;
}
