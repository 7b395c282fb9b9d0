import type { CaseVotes, Finding, Panel, Votes } from "../../../schemas/audit.ts";
import type { Plan } from "../../../schemas/plan.ts";
import { caseHash, type PlacedCase } from "../../dataset/cases.ts";
import { easyPass, sharedFailures, strongVariants } from "./strong-variants.ts";
import { conflictingKeys, invalidKey } from "./key-defects.ts";
import { doubtsOf } from "../../base/records.ts";
import { panelOf, votesOf } from "./ranking/rank.ts";
import { recurringMistakes } from "./recurring-mistakes.ts";
import { rejectedAnswer } from "./rejected-answer.ts";
import type { RankedCase, Suspicion } from "./suspicion.ts";
import type { CollectedRuns } from "./runs-collector.ts";

export interface CarriedBallots {
  /** By case, an earlier audit's ballots, where it kept no answers. */
  ballotsByCase?: ReadonlyMap<string, CaseVotes[1]>;
}

/** At most one finding for each case, the most suspect first. Ties stay in file order. */
export function reviewPopulation(
  cases: readonly PlacedCase[],
  collected: Pick<CollectedRuns, "answersByCase" | "coverage" | "panel"> & CarriedBallots,
  plan: Pick<Plan, "defectClasses" | "gates">,
  falseTruths: ReadonlyMap<string, Suspicion> = new Map(),
): { panel: Panel; votes: Votes; findings: Finding[] } {
  const { answersByCase, coverage } = collected;
  const answered = cases.map(({ caseId, content }) => ({
    caseId,
    content,
    type: content.type,
    answers: answersByCase.get(caseId) ?? [],
    ballots: collected.ballotsByCase?.get(caseId),
  }));
  const patterns = votesOf(answered, (collected.panel ?? coverage).variants);
  const panel = collected.panel ?? panelOf(answered, patterns, coverage);
  const doubts = doubtsOf(patterns, panel);
  const ranked = answered.map(({ caseId, content, answers }, at): RankedCase => {
    const { score = 0, baseRate = 0, type = null } = doubts[at] ?? {};
    return { caseId, content, answers, score, baseRate, type };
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

  const findings: Finding[] = [];
  const votes: Votes = { cases: cases.map(({ caseId }) => caseId), ...patterns, fixed: [] };
  for (const one of ranked) {
    const finding = findingOf(one, suspicions.get(one.caseId) ?? []);
    if (finding) findings.push(finding);
    if (finding && finding.score !== one.score) votes.fixed.push(one.caseId);
  }
  return { panel, votes, findings: findings.sort(mostSuspectFirst) };
}

function findingOf(
  { caseId, content, answers }: RankedCase,
  suspicions: readonly Suspicion[],
): Finding | undefined {
  const plainest = suspicions.find(({ raised }) => raised) ?? suspicions[0];
  if (!plainest) return undefined;
  const score = Math.max(...suspicions.map((suspicion) => suspicion.score));
  const { kind, reason, raised } = plainest;
  return { case: caseId, caseHash: caseHash(content), kind, score, reason, raised, answers };
}

export function mostSuspectFirst(left: Finding, right: Finding): number {
  return right.score - left.score;
}
