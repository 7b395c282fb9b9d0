import { isDeepStrictEqual } from "node:util";
import { isMap } from "yaml";
import type { Case } from "../../../schemas/case.ts";
import { Criterion, hasKey } from "../../../schemas/criterion.ts";
import { describeProblem, GroundsealError } from "../../base/errors.ts";
import { criterionDefects } from "../../grading/checks/index.ts";
import { parseYamlText, validateYaml, type Parsed } from "../../base/workspace/yaml-file.ts";
import type { ResolutionRequest } from "./request.ts";
import type { Revision } from "./revise-case.ts";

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
  const criteria = content.truth.criteria.map((one) => (one === old ? criterion : one));
  return {
    change: { criterion: old.id, was: JSON.stringify(old), value: JSON.stringify(criterion) },
    revised: isDeepStrictEqual(old, criterion)
      ? undefined
      : { ...content, truth: { ...content.truth, criteria } },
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
    "Name the one to replace with --criterion ID.",
  );
}
