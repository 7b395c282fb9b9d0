import type { Task } from "../../../schemas/case.ts";
import type { KeyedCriterion } from "../../../schemas/criterion.ts";
import type { Grade } from "../../../schemas/grade.ts";
import type { Versioned } from "../criteria/versions.ts";

export interface Check<Decided extends KeyedCriterion> extends Versioned {
  /** Why the criterion cannot do its job, a sentence each. None when it is sound. */
  defects(criterion: Decided, task: Task): string[];
  /** The accepted answers, in the normal form of a grade's answer. */
  keys(criterion: Decided, task: Task): string[];
  grade(criterion: Decided, reply: string, task: Task): Grade;
}
