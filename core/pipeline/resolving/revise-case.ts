import { isDeepStrictEqual } from "node:util";
import { isMap } from "yaml";
import type { Case } from "../../../schemas/case.ts";
import { Criterion, hasKey, type KeyedCriterion } from "../../../schemas/criterion.ts";
import type { Resolution } from "../../../schemas/statement.ts";
import { describeProblem, GroundsealError } from "../../base/errors.ts";
import { criterionDefects, normalKey } from "../../grading/checks.ts";
import { parseYamlText, validateYaml, type Parsed } from "../../base/workspace.ts";
import type { ResolutionRequest } from "./request.ts";

interface Revision {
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
  return { change, revised: withCriterion(content, criterion, { ...criterion, ...key }) };
}

function withCriterion(content: Case, old: Criterion, revised: Criterion): Case {
  const criteria = content.truth.criteria.map((one) => (one === old ? revised : one));
  return { ...content, truth: { ...content.truth, criteria } };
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
    [{ kind: "give", input: "criterion" }],
  );
}

/** Puts a whole criterion, written as YAML or JSON, in the place of one of the case's. */
export function replaceCriterion(content: Case, request: ResolutionRequest): Revision {
  const yaml = required(parseYamlText("the criterion", request.value ?? ""));
  const { contents } = yaml.document;
  const hasId = isMap(contents) && contents.has("id");
  const written = required(validateYaml(yaml, Criterion));
  const old = chooseReplaced(content, request.criterion ?? (hasId ? written.id : undefined));
  const criterion = hasId ? written : { ...written, id: old.id };

  const defects = hasKey(criterion) ? criterionDefects(criterion, content.task) : [];
  if (defects.length > 0) throw notValid(defects.join(" "));
  return {
    change: { criterion: old.id, was: JSON.stringify(old), value: JSON.stringify(criterion) },
    revised: isDeepStrictEqual(old, criterion) ? undefined : withCriterion(content, old, criterion),
  };
}

function required<Value>(parsed: Parsed<Value>): Value {
  if (parsed.ok) return parsed.value;
  throw notValid(parsed.problems.map(describeProblem).join("; "));
}

function notValid(cause: string): GroundsealError {
  return new GroundsealError(
    "invalid-input",
    `The revised criterion is not valid. ${cause}`,
    "Give one whole criterion as a case file would hold it, such as '{ check: exact, expected: C }'.",
  );
}

function chooseReplaced({ id, truth: { criteria } }: Case, named?: string): Criterion {
  const [chosen, another] = criteria.filter((one) => one.id === (named ?? one.id));
  if (chosen && !another) return chosen;
  const ids = criteria.map((one) => one.id).join(", ");
  throw new GroundsealError(
    "usage",
    `Case ${id} has ${named === undefined ? "several criteria" : `no criterion ${named}`}. It has ${ids}.`,
    [{ kind: "give", input: "criterion" }],
  );
}
