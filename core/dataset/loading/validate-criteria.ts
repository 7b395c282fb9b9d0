import type { Case } from "../../../schemas/case.ts";
import { hasKey, type Criterion } from "../../../schemas/criterion.ts";
import type { Snapshot } from "../integrity/snapshot.ts";
import { schemaMistakes } from "../../environments/kql/schema-mistakes.ts";
import type { Environment } from "./dataset.ts";

/** Finds what a case's criteria refer to in vain: a file, an action or another case. */
export function criterionValidator(
  { files }: Snapshot,
  { name, cases, definition }: Environment,
): (content: Case) => string[] {
  const byId = new Map(cases.map(({ caseId, content }) => [caseId, content]));

  function mistakes(criterion: Criterion, content: Case): string[] {
    if (criterion.check === "module" && !files.has(`${name}/${criterion.file}`))
      return [`${criterion.file} does not exist`];
    if (criterion.check === "kql") return schemaMistakes(criterion, files, { name, definition });
    if (criterion.check === "fact" && criterion.values.length === 0 && !criterion.absent)
      return ["it needs `values` or `absent`"];
    if (criterion.check === "conduct") {
      return criterion.allowed
        .filter((allowed) => !content.task.actions?.some((action) => action.name === allowed))
        .map((allowed) => `the task offers no action ${allowed}`);
    }
    if (criterion.check !== "twin") return [];
    if (content.twinOf === undefined) return ["the case needs `twinOf`, to name its original"];
    const { conclusion } = criterion;
    return [content, byId.get(content.twinOf) ?? content]
      .filter(({ truth }) => !truth.criteria.some((one) => one.id === conclusion && hasKey(one)))
      .map(({ id }) => `case ${id} has no criterion ${conclusion} with a key`);
  }

  function twinMistakes({ id, twinOf, truth }: Case): string[] {
    if (twinOf === undefined) return [];
    const original = byId.get(twinOf);
    if (twinOf === id) return ["it cannot be its own twin"];
    if (!original) return [`it is a twin of ${twinOf}, which is no case of ${name}`];
    if (original.twinOf !== undefined) return [`its original, ${twinOf}, is a twin itself`];
    const isCompared = truth.criteria.some(({ check }) => check === "twin");
    return isCompared ? [] : ["a twin needs a criterion with `check: twin`"];
  }

  return (content) => [
    ...twinMistakes(content),
    ...content.truth.criteria.flatMap((criterion) =>
      mistakes(criterion, content).map((mistake) => `criterion ${criterion.id}: ${mistake}`),
    ),
  ];
}
