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
  /** Equal for the same mistake. */
  name: string;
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
  for (const answers of new Set(cases.map((one) => one.answers)))
    for (const group of answers) if (isForKey(group)) rightSomewhere.add(group.answer);
  const isNovel = ({ answer }: AnswerGroup): boolean =>
    answer !== null && !rightSomewhere.has(answer);
  const candidatesIn = oncePer((answers: readonly AnswerGroup[]) =>
    answers.filter(isSharedMistake).map((group) => {
      const name = JSON.stringify([group.criterion, group.answer, group.failure]);
      return { group, name };
    }),
  );
  const occurrences: Occurrence[] = [];
  for (const ranked of cases) {
    for (const { group, name } of candidatesIn(ranked.answers)) {
      // A case that tests for a defect class expects to be failed, but not with an unheard-of answer.
      if (isToldApart(group, ranked) && (!ranked.content.defectClasses?.length || isNovel(group)))
        occurrences.push({ ranked, group, name });
    }
  }
  const mistakes = groupBy(occurrences, ({ name }) => name);
  const commonest = [...mistakes.values()]
    .filter((own) => own.length >= FEWEST_CASES)
    .sort((left, right) => right.length - left.length)
    .slice(0, MOST_MISTAKES);

  const suspicions = new Map<string, Suspicion>();
  const hasClasses = Object.keys(plan.defectClasses).length > 0;
  for (const own of commonest) {
    const free = own.find(({ ranked: { caseId } }) => !isTaken(caseId) && !suspicions.has(caseId));
    if (!free) continue;
    const families = countNames(own, "families");
    suspicions.set(free.ranked.caseId, {
      kind: "recurring-mistake",
      score: free.ranked.score,
      reason: explain(free.group, own),
      raised: families >= plan.gates.agreement && (hasClasses || isNovel(free.group)),
    });
  }
  return suspicions;
}

function isSharedMistake(group: AnswerGroup): boolean {
  if (!isRival(group) || group.variants.length < 2) return false;
  return group.answer === null || !MERE_LABEL.test(group.answer);
}

/** A judge's failures are not told apart, so that they recur says nothing. */
function isToldApart(group: AnswerGroup, { content }: RankedCase): boolean {
  const check = content.truth.criteria.find(({ id }) => id === group.criterion)?.check;
  return check !== "choice" && check !== "judge";
}

function countNames(own: readonly Occurrence[], list: "variants" | "families"): number {
  return unique(unique(own.map(({ group }) => group[list])).flat()).length;
}

function explain({ criterion, answer, failure }: AnswerGroup, own: readonly Occurrence[]): string {
  const variants = plural(countNames(own, "variants"), "variant");
  const mistake =
    answer === null
      ? `fail ${criterion} with ${JSON.stringify(failure)}`
      : `wrongly answer ${JSON.stringify(answer)}`;
  const named = own.slice(0, CASES_NAMED).map(({ ranked }) => ranked.caseId);
  return `${variants} ${mistake} on ${plural(own.length, "case")} (such as ${named.join(", ")}), which fits no planned defect class.`;
}
