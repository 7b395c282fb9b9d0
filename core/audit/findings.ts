import type { AnswerGroup, Finding } from "../../schemas/audit.ts";
import type { Gates } from "../../schemas/plan.ts";
import { caseHash, type PlacedCase } from "../dataset/dataset.ts";
import { conflictingKeys, invalidKey } from "./key-defects.ts";
import { rejectedAnswer } from "./rejected-answer.ts";

/** At most one finding for each case, the most suspect first. Ties stay in file order. */
export function findingsOf(
  cases: readonly PlacedCase[],
  answersByCase: ReadonlyMap<string, AnswerGroup[]>,
  gates: Gates,
): Finding[] {
  const conflicts = conflictingKeys(cases);
  return cases
    .flatMap(({ caseId, content }) => {
      const answers = answersByCase.get(caseId) ?? [];
      const suspicions = [
        invalidKey(content),
        conflicts.get(caseId),
        rejectedAnswer(answers, gates),
      ].filter((suspicion) => suspicion !== undefined);
      const [plainest] = suspicions;
      if (!plainest) return [];
      return {
        case: caseId,
        caseHash: caseHash(content),
        ...plainest,
        score: Math.max(...suspicions.map(({ score }) => score)),
        answers,
      };
    })
    .sort(mostSuspectFirst);
}

export function mostSuspectFirst(left: Finding, right: Finding): number {
  return right.score - left.score;
}
