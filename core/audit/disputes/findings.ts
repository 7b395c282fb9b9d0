import type { Finding, Panel } from "../../../schemas/audit.ts";
import type { Plan } from "../../../schemas/plan.ts";
import { caseHash, type PlacedCase } from "../../dataset/cases.ts";
import { easyPass, sharedFailures, strongVariants } from "./strong-variants.ts";
import { conflictingKeys, invalidKey } from "./key-defects.ts";
import { doubtsOf, panelOf } from "./ranking/rank.ts";
import { recurringMistakes } from "./recurring-mistakes.ts";
import { rejectedAnswer } from "./rejected-answer.ts";
import type { RankedCase, Suspicion } from "./suspicion.ts";
import type { CollectedRuns } from "./runs-collector.ts";

/** At most one finding for each case, the most suspect first. Ties stay in file order. */
export function reviewPopulation(
  cases: readonly PlacedCase[],
  collected: Pick<CollectedRuns, "answersByCase" | "coverage" | "panel">,
  plan: Pick<Plan, "defectClasses" | "gates">,
  falseTruths: ReadonlyMap<string, Suspicion> = new Map(),
): { panel: Panel; findings: Finding[] } {
  const { answersByCase, coverage } = collected;
  const answered = cases.map(({ caseId, content }) => ({
    caseId,
    content,
    type: content.type,
    answers: answersByCase.get(caseId) ?? [],
  }));
  const panel = collected.panel ?? panelOf(answered, coverage);
  const doubts = doubtsOf(answered, panel);
  const ranked = answered.map(({ caseId, content, answers }, at): RankedCase => {
    const { score = 0, baseRate = 0 } = doubts[at] ?? {};
    return { caseId, content, answers, score, baseRate };
  });

  const strong = strongVariants(panel, coverage);
  const conflicts = conflictingKeys(cases);
  const failures = sharedFailures(ranked, strong, plan.gates);
  const suspicions = new Map(
    ranked.map((one) => [
      one.caseId,
      [
        falseTruths.get(one.caseId),
        invalidKey(one.content),
        conflicts.get(one.caseId),
        rejectedAnswer(one, plan.gates, cases.length),
        failures.get(one.caseId),
        easyPass(one, strong, plan.gates),
      ].filter((suspicion) => suspicion !== undefined),
    ]),
  );
  const isRaised = (caseId: string): boolean =>
    suspicions.get(caseId)?.some(({ raised }) => raised) ?? false;
  for (const [caseId, mistake] of recurringMistakes(ranked, plan, isRaised))
    suspicions.get(caseId)?.unshift(mistake);

  const findings = ranked.flatMap((one) => findingOf(one, suspicions.get(one.caseId) ?? []) ?? []);
  return { panel, findings: findings.sort(mostSuspectFirst) };
}

function findingOf(
  { caseId, content, answers }: RankedCase,
  suspicions: readonly Suspicion[],
): Finding | undefined {
  const plainest = suspicions.find(({ raised }) => raised) ?? suspicions[0];
  if (!plainest) return undefined;
  const score = Math.max(...suspicions.map((suspicion) => suspicion.score));
  return { case: caseId, caseHash: caseHash(content), ...plainest, score, answers };
}

export function mostSuspectFirst(left: Finding, right: Finding): number {
  return right.score - left.score;
}
