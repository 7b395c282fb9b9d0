import type { Task } from "../../../schemas/case.ts";
import type { KeyedCriterion, CriterionOf } from "../../../schemas/criterion.ts";
import type { Grade } from "../../../schemas/grade.ts";
import { unique } from "../../base/values.ts";
import { isJson, readField, withoutReasoning } from "../../base/reading.ts";
import { shortForm } from "../reading/normal-form.ts";
import type { Check } from "./check.ts";
import { choice } from "./choice.ts";
import { contains } from "./contains.ts";
import { cvss } from "./cvss.ts";
import { exact } from "./exact.ts";
import { noAnswer } from "./keys.ts";
import { number } from "./number.ts";
import { pattern } from "./pattern.ts";
import { rougeL } from "./rouge-l.ts";
import { set } from "./set.ts";
import { shortAnswer } from "./short-answer.ts";
import type { Versioned } from "../criteria/versions.ts";

const CHECKS: { [Kind in KeyedCriterion["check"]]: Check<CriterionOf<Kind>> } = {
  exact,
  contains,
  choice,
  pattern,
  number,
  set,
  "rouge-l": rougeL,
  cvss,
  "short-answer": shortAnswer,
};

function checkOf(criterion: KeyedCriterion): Check<KeyedCriterion> {
  return CHECKS[criterion.check];
}

export function checkVersion(criterion: KeyedCriterion): Versioned {
  const { version, mended } = checkOf(criterion);
  return { version, mended };
}

export function gradeReply(criterion: KeyedCriterion, reply: string, task: Task): Grade {
  const { field } = criterion;
  const text = replyText(reply, field);
  if (text === undefined) {
    return { ...noAnswer(), reason: `The reply has no JSON field ${JSON.stringify(field)}.` };
  }
  const grade = checkOf(criterion).grade(criterion, text, task);
  return grade.answer === undefined ? grade : { ...grade, answer: shortForm(grade.answer) };
}

/** The reply without its reasoning, or one field of it. */
export function replyText(reply: string, field: string | undefined): string | undefined {
  if (field === undefined) return withoutReasoning(reply);
  // In a reply that is JSON from end to end, a reasoning tag is only text inside a string.
  return readField(isJson(reply) ? reply : withoutReasoning(reply), field);
}

/** Why a criterion cannot do its job, a sentence each. None when it is sound. */
export function criterionDefects(criterion: KeyedCriterion, task: Task): string[] {
  return checkOf(criterion).defects(criterion, task);
}

/** The accepted answers, key first, in the normal form of a grade's answer. */
export function normalKey(criterion: KeyedCriterion, task: Task): string[] {
  return unique(checkOf(criterion).keys(criterion, task).map(shortForm));
}
