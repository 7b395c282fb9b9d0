import type { Case } from "../../../schemas/case.ts";
import { hasKey, type KeyedCriterion } from "../../../schemas/criterion.ts";
import type { Resolution } from "../../../schemas/statement.ts";
import { GroundsealError } from "../../base/errors.ts";
import { criterionDefects, normalKey } from "../../grading/checks/index.ts";
import type { ResolutionRequest } from "./request.ts";

export interface Revision {
  change: Required<Pick<Resolution, "criterion" | "was" | "value">>;
  /** Nothing if the case already says what was asked. */
  revised: Case | undefined;
}

/** Corrects a key, or accepts another answer beside it. */
export function reviseCase(content: Case, request: ResolutionRequest): Revision {
  const { action, value = "" } = request;
  const criterion = chooseCriterion(content, request.criterion);
  const alone = { ...criterion, expected: value, accept: [] };
  const defects = criterionDefects(alone, content.task);
  if (defects.length > 0) {
    throw new GroundsealError(
      "invalid-input",
      `The ${criterion.check} check of case ${content.id} cannot use this value. ${defects.join(" ")}`,
      "Write it as the check reads answers, or drop the case.",
    );
  }

  const accepted = normalKey(criterion, content.task);
  const isSoAlready =
    action === "correct"
      ? criterion.expected === value
      : normalKey(alone, content.task).every((key) => accepted.includes(key));
  const change = { criterion: criterion.id, was: criterion.expected, value };
  if (isSoAlready) return { change, revised: undefined };

  const key = action === "correct" ? { expected: value } : { accept: [...criterion.accept, value] };
  const criteria = content.truth.criteria.map((one) =>
    one === criterion ? { ...one, ...key } : one,
  );
  return { change, revised: { ...content, truth: { ...content.truth, criteria } } };
}

function chooseCriterion({ id, truth }: Case, named?: string): KeyedCriterion {
  const criteria = truth.criteria.filter(hasKey);
  const candidates = criteria.filter((criterion) => named === undefined || criterion.id === named);
  if (candidates[0] && candidates.length === 1) return candidates[0];
  const ids = criteria.map((criterion) => criterion.id).join(", ") || "none";
  throw new GroundsealError(
    "usage",
    named === undefined
      ? `Case ${id} needs one criterion with a key, and has ${ids}.`
      : `Case ${id} has no criterion ${named} with a key. It has ${ids}.`,
    "Name one with --criterion ID.",
  );
}
