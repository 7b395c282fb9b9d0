import type { Case } from "../../../schemas/case.ts";
import type { ProposedEdit } from "../../../schemas/council.ts";
import { Criterion, hasKey } from "../../../schemas/criterion.ts";
import { criterionDefects, normalKey } from "../../grading/checks/index.ts";
import { contentKey } from "../../base/system/hash.ts";
import { isObject, parseJson } from "../../base/system/json.ts";
import { explainIssues, type StatedEdit } from "./statement.ts";

type ReadEdit = { edit: ProposedEdit } | { error: string };

/** What validation would hold against a case. */
export type CaseValidator = (content: Case) => string[];

/** The edit in one form, so that seats can be compared, or why it could not be applied. */
export function readEdit(stated: StatedEdit, content: Case, validate: CaseValidator): ReadEdit {
  const { action, value } = stated;
  if (action === "drop") return { edit: { action } };
  const { criteria } = content.truth;
  const target = criteria.find(({ id }) =>
    stated.criterion ? id === stated.criterion : criteria.length === 1,
  );
  if (!target) {
    return { error: `criterion must be one of: ${criteria.map(({ id }) => id).join(", ")}.` };
  }
  if (action === "revise") return readRevision(stated.revised ?? "", target, content, validate);

  if (!hasKey(target)) return { error: `${target.id} has no key. Use the action revise.` };
  const proposed = { ...target, expected: value?.trim() ?? "", accept: [] };
  const [defect] = criterionDefects(proposed, content.task);
  if (defect !== undefined) return { error: defect };
  const keys = normalKey(action === "correct" ? { ...target, accept: [] } : target, content.task);
  if (normalKey(proposed, content.task).every((key) => keys.includes(key))) {
    return { error: "The truth has that value already." };
  }
  return { edit: { action, criterion: target.id, value: proposed.expected } };
}

function readRevision(
  text: string,
  target: Criterion,
  content: Case,
  validate: CaseValidator,
): ReadEdit {
  const json = parseJson(text);
  if (!isObject(json)) return { error: "revised must be the whole criterion, as a JSON object." };
  const { data: revised, error } = Criterion.safeParse({ ...json, id: target.id });
  if (!revised) return { error: `revised is no criterion: ${explainIssues(error)}` };
  if (contentKey("criterion", revised) === contentKey("criterion", target)) {
    return { error: "revised is the criterion as it stands." };
  }
  const criteria = content.truth.criteria.map((it) => (it === target ? revised : it));
  const [defect] = [
    ...(hasKey(revised) ? criterionDefects(revised, content.task) : []),
    ...validate({ ...content, truth: { ...content.truth, criteria } }),
  ];
  if (defect !== undefined) return { error: defect };
  return { edit: { action: "revise", criterion: target.id, revised } };
}
