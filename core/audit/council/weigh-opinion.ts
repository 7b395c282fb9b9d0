import type { CheckedEvidence, CouncilFinding } from "../../../schemas/council.ts";

/** Why an opinion carries no weight, if it does not. One invention spoils the rest. */
export function flawOf(
  finding: CouncilFinding,
  evidence: readonly CheckedEvidence[],
  hasTables: boolean,
): string | undefined {
  if (evidence.some(({ problem }) => problem !== undefined)) return "Its evidence does not hold.";
  if (finding === "cannot-tell") return "It decides nothing.";
  if (evidence.length === 0) return "It gave no evidence.";
  const needsQuery = hasTables && finding !== "ambiguous-task";
  if (needsQuery && evidence.every(({ query }) => query === undefined)) return "It cited no query.";
  return undefined;
}
