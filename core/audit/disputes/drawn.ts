import type { Dispute } from "../../../schemas/dispute.ts";
import { caseHash } from "../../dataset/cases.ts";
import type { Survey } from "../../dataset/sampling.ts";

const REASON = "Drawn at random for a spot check. Decide whether its truth is right.";

/** An environment's disputes, and among them the cases of its spot checks, which are decided alike. */
export function withDrawn(disputes: Dispute[], environment: string, survey?: Survey): Dispute[] {
  const byCase = new Map(disputes.map((dispute) => [dispute.case, dispute]));
  for (const { isDecided, ...identity } of survey ? sampleIn(survey, environment) : []) {
    const found = byCase.get(identity.case);
    const drawn: Dispute = {
      ...identity,
      environment,
      kind: "spot-check",
      state: isDecided ? "resolved" : "open",
      score: found?.score ?? 0,
      reason: REASON,
      raised: false,
      answers: found?.answers ?? [],
    };
    const isDisputed = found?.raised && (isDecided || found.state !== "resolved");
    byCase.set(identity.case, { ...(isDisputed ? found : drawn), drawn: true });
  }
  return [...byCase.values()];
}

/** A case that a resolution corrected or dropped stays in its sample, while that decision holds. */
function sampleIn(
  { cases, drawn }: Survey,
  environment: string,
): (Pick<Dispute, "case" | "caseHash"> & { isDecided: boolean })[] {
  const undecided = new Set(cases.flatMap((one) => (one.isDecided ? [] : one.placed.caseId)));
  return [...drawn.values()].flatMap(({ present, rewrite, environment: name }) => {
    if (name !== environment) return [];
    if (present) {
      const { caseId, content } = present.placed;
      return { case: caseId, caseHash: caseHash(content), isDecided: present.isDecided };
    }
    if (!rewrite || undecided.has(rewrite.case)) return [];
    return { case: rewrite.case, caseHash: rewrite.before, isDecided: true };
  });
}
