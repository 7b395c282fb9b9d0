import type { EvidenceDescription } from "../../../schemas/query.ts";
import type { Dataset, Environment } from "../../dataset/cases.ts";
import { datasetPath, definitionPath } from "../../base/workspace.ts";
import { unusable } from "../engine/unusable.ts";

/** A simulator's tools keep their own names, which nothing else that an agent is offered may have. */
export function requireFreeNames(
  dataset: Dataset,
  environment: Environment,
  { tools = [] }: EvidenceDescription,
): void {
  const names = new Set(tools.map(({ name }) => name));
  const problems = environment.cases.flatMap(({ caseId, content, path, line }) =>
    (content.task.actions ?? [])
      .filter(({ name }) => names.has(name))
      .map(({ name }) => ({
        path: datasetPath(dataset.name, path),
        line,
        message: `case ${caseId}: its action ${name} has the name of one of the simulator's tools`,
      })),
  );
  if (names.has("submit")) {
    const path = definitionPath(dataset.name, environment.name);
    throw unusable(
      { path, message: "the server's tool submit has a built-in tool's name" },
      ...problems,
    );
  }
  if (problems.length > 0) throw unusable(...problems);
}
