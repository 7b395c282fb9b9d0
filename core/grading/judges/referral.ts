import type { JudgeCriterion } from "../../../schemas/criteria/judge.ts";
import type { Criterion, CriterionOf } from "../../../schemas/criterion.ts";

/** Its words are part of each question, so changing them makes every verdict be asked for again. */
const SAME_ANSWER =
  "The answer commits to the reference, or to one of its lines if it has several, in any wording. " +
  "An answer that denies it, offers it as one of several possibilities, or only mentions it in passing does not.";

/** A criterion that the plan's judge decides, on every run or where code cannot. */
export type JudgedCriterion = JudgeCriterion | (CriterionOf<"short-answer"> & { askJudge: true });

export function needsJudge(criterion: Criterion): criterion is JudgedCriterion {
  return criterion.check === "judge" || (criterion.check === "short-answer" && criterion.askJudge);
}

/** The criterion as it is put to the judge. */
export function askedOfJudge(criterion: JudgedCriterion): JudgeCriterion {
  if (criterion.check === "judge") return criterion;
  const { id, expected, accept, field } = criterion;
  const where =
    field === undefined ? "" : ` The answer is the JSON field ${JSON.stringify(field)}.`;
  return {
    id,
    layer: "answer",
    check: "judge",
    criterion: SAME_ANSWER + where,
    reference: [expected, ...accept].join("\n"),
    onlyWithJudge: false,
  };
}
