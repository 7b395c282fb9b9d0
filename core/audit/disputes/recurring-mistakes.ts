import type { AnswerGroup } from "../../../schemas/audit.ts";
import type { Plan } from "../../../schemas/plan.ts";
import { groupBy, oncePer, plural, unique } from "../../base/values.ts";
import { isForKey, isRival } from "./ranking/ballots.ts";
import type { RankedCase, Suspicion } from "./suspicion.ts";

const FEWEST_CASES = 3;
const MOST_MISTAKES = 3;
const CASES_NAMED = 3;
/** A letter or a number means something else in every case. */
const MERE_LABEL = /^(?:\p{L}(?:\W+\p{L})*|\P{L}*)$/u;

interface Occurrence {
  ranked: RankedCase;
  group: AnswerGroup;
}

/**
 * The commonest mistakes that several variants make on several cases, and that no defect class
 * foresees. Each is held against one case, which `isTaken` keeps from having a dispute already.
 */
export function recurringMistakes(
  cases: readonly RankedCase[],
  plan: Pick<Plan, "defectClasses" | "gates">,
  isTaken: (caseId: string) => boolean,
): Map<string, Suspicion> {
  const rightSomewhere = new Set<string | null>();
  for (const { answers } of cases)
    for (const group of answers) if (isForKey(group)) rightSomewhere.add(group.answer);
  const isNovel = ({ answer }: AnswerGroup): boolean =>
    answer !== null && !rightSomewhere.has(answer);
  // A case that tests for a defect class expects to be failed, but not with an unheard-of answer.
  const occurrences: Occurrence[] = [];
  for (const ranked of cases) {
    for (const group of ranked.answers) {
      if (isMistake(group, ranked) && (isNovel(group) || !ranked.content.defectClasses?.length))
        occurrences.push({ ranked, group });
    }
  }
  const nameOf = oncePer(({ criterion, answer, failure }: AnswerGroup) =>
    JSON.stringify([criterion, answer, failure]),
  );
  const mistakes = groupBy(occurrences, ({ group }) => nameOf(group));
  const commonest = [...mistakes.values()]
    .filter((own) => own.length >= FEWEST_CASES)
    .sort((left, right) => right.length - left.length)
    .slice(0, MOST_MISTAKES);

  const suspicions = new Map<string, Suspicion>();
  const hasClasses = Object.keys(plan.defectClasses).length > 0;
  for (const own of commonest) {
    const free = own.find(({ ranked: { caseId } }) => !isTaken(caseId) && !suspicions.has(caseId));
    if (!free) continue;
    const families = unique(own.flatMap(({ group }) => group.families)).length;
    suspicions.set(free.ranked.caseId, {
      kind: "recurring-mistake",
      score: free.ranked.score,
      reason: explain(free.group, own),
      raised: families >= plan.gates.agreement && (hasClasses || isNovel(free.group)),
    });
  }
  return suspicions;
}

function isMistake(group: AnswerGroup, { content }: RankedCase): boolean {
  if (!isRival(group) || group.variants.length < 2) return false;
  const check = content.truth.criteria.find(({ id }) => id === group.criterion)?.check;
  // A judge's failures are not told apart, so that they recur says nothing.
  if (check === "choice" || check === "judge") return false;
  return group.answer === null || !MERE_LABEL.test(group.answer);
}

function explain({ criterion, answer, failure }: AnswerGroup, own: readonly Occurrence[]): string {
  const variants = plural(unique(own.flatMap(({ group }) => group.variants)).length, "variant");
  const mistake =
    answer === null
      ? `fail ${criterion} with ${JSON.stringify(failure)}`
      : `wrongly answer ${JSON.stringify(answer)}`;
  const named = own.slice(0, CASES_NAMED).map(({ ranked }) => ranked.caseId);
  return `${variants} ${mistake} on ${plural(own.length, "case")} (such as ${named.join(", ")}), which fits no planned defect class.`;
}
