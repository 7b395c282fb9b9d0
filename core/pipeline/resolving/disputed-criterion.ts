import type { Finding } from "../../../schemas/audit.ts";

/**
 * Which of a case's criteria a finding is about. Audit records do not say, but a reason names the
 * criterion or quotes what the runs gave. Failing that, it is the one with the weightiest failure.
 */
export function disputedCriterion(
  { reason, answers, council }: Pick<Finding, "reason" | "answers" | "council">,
  criteria: readonly string[],
): string | undefined {
  const isNamed = (id: string): boolean =>
    reason.startsWith(`${id}: `) ||
    [`fail ${id} `, ` on ${id} `].some((phrase) => reason.split('"')[0]?.includes(phrase));
  const failures = answers
    .filter(({ accepted, givesKey }) => !accepted && !givesKey)
    .sort((left, right) => right.weight - left.weight);
  const quoted = failures.find(({ answer }) => answer && reason.includes(JSON.stringify(answer)));
  const candidates = [
    council?.edit?.criterion,
    criteria.find(isNamed),
    quoted?.criterion,
    answers.find(({ givesKey }) => givesKey)?.criterion,
    failures[0]?.criterion,
  ];
  return candidates.find((id) => id !== undefined && criteria.includes(id));
}
