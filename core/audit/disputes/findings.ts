import type { CaseVotes, Finding, Panel, Votes } from "../../../schemas/audit.ts";
import type { Plan } from "../../../schemas/plan.ts";
import type { PlacedCase } from "../../dataset/cases.ts";
import { factsOf, type CaseFacts } from "./case-facts.ts";
import { easyPass, sharedFailures, strongVariants } from "./strong-variants.ts";
import { conflictingKeys } from "./key-defects.ts";
import type { Steps } from "../../base/system.ts";
import { doubtsOf } from "../../base/records.ts";
import { panelOf, votesOf } from "./ranking/rank.ts";
import { recurringMistakes } from "./recurring-mistakes.ts";
import { rejectedAnswers } from "./rejected-answer.ts";
import type { RankedCase, Suspicion } from "./suspicion.ts";
import type { CollectedRuns } from "./runs-collector.ts";

export interface CarriedBallots {
  /** By case, an earlier audit's ballots, where it kept no answers. */
  ballotsByCase?: ReadonlyMap<string, CaseVotes[1]>;
}

/** At most one finding for each case, the most suspect first. Ties stay in file order. */
export function* reviewingPopulation(
  cases: readonly PlacedCase[],
  collected: Pick<CollectedRuns, "answers" | "coverage" | "panel"> & CarriedBallots,
  plan: Pick<Plan, "defectClasses" | "gates">,
  falseTruths: ReadonlyMap<string, Suspicion> = new Map(),
  facts: readonly CaseFacts[] = cases.map(factsOf),
): Steps<{ panel: Panel; votes: Votes; findings: Finding[] }> {
  const { coverage } = collected;
  const answered = cases.map(({ caseId, content }, at) => ({
    caseId,
    content,
    type: content.type,
    answers: collected.answers[at] ?? [],
    ballots: collected.ballotsByCase?.get(caseId),
  }));
  const patterns = votesOf(answered, (collected.panel ?? coverage).variants);
  yield;
  const panel = collected.panel ?? panelOf(answered, patterns, coverage);
  yield;
  const doubts = doubtsOf(patterns, panel);
  const ranked = answered.map(({ caseId, content, answers }, at): RankedCase => {
    const { score = 0, baseRate = 0, type = null } = doubts[at] ?? {};
    return { caseId, content, answers, score, baseRate, type };
  });

  yield;
  const strong = strongVariants(panel, coverage);
  const conflicts = conflictingKeys(cases);
  yield;
  const failures = sharedFailures(ranked, strong, plan.gates);
  yield;
  const rejectedAnswer = rejectedAnswers(plan.gates, cases.length);
  const suspicions = ranked.map((one, at) =>
    [
      falseTruths.get(one.caseId),
      facts[at]?.invalidKey,
      conflicts.get(one.caseId),
      rejectedAnswer(one),
      failures.get(one.caseId),
      easyPass(one, strong, plan.gates),
    ].reduce(combined),
  );
  yield;
  const disputed = new Set(
    ranked.filter((_, at) => suspicions[at]?.raised).map(({ caseId }) => caseId),
  );
  const mistakes = recurringMistakes(ranked, plan, (caseId) => disputed.has(caseId));

  yield;
  const findings: Finding[] = [];
  const votes: Votes = { cases: cases.map(({ caseId }) => caseId), ...patterns, fixed: [] };
  ranked.forEach((one, at) => {
    const suspicion = combined(mistakes.get(one.caseId), suspicions[at]);
    if (!suspicion) return;
    findings.push(findingOf(one, facts[at]?.hash ?? "", suspicion));
    if (suspicion.score !== one.score) votes.fixed.push(one.caseId);
  });
  return { panel, votes, findings: findings.sort(mostSuspectFirst) };
}

/** The first that is raised, or else the first, with the higher score of the two. */
function combined(
  first: Suspicion | undefined,
  second: Suspicion | undefined,
): Suspicion | undefined {
  if (!first || !second) return first ?? second;
  const { kind, reason, raised } = second.raised && !first.raised ? second : first;
  return { kind, score: Math.max(first.score, second.score), reason, raised };
}

function findingOf(
  { caseId, answers }: RankedCase,
  caseHash: Finding["caseHash"],
  { kind, score, reason, raised }: Suspicion,
): Finding {
  return { case: caseId, caseHash, kind, score, reason, raised, answers };
}

export function mostSuspectFirst(left: Finding, right: Finding): number {
  return right.score - left.score;
}
