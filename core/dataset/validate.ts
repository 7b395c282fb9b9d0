import type { Case } from "../../schemas/case.ts";
import type { Plan } from "../../schemas/plan.ts";
import { datasetPath } from "../workspace/layout.ts";
import type { Dataset, Environment, PlacedCase } from "./dataset.ts";

/** Adds to each environment the problems that no single file shows: ids and references. */
export function validateReferences(dataset: Dataset): Environment[] {
  const firstWithId = new Map<string, PlacedCase>();
  return dataset.environments.map((environment) => {
    const problems = [...environment.problems];
    for (const placed of environment.cases) {
      const messages = brokenReferences(placed.content, dataset.plan);
      const first = firstWithId.get(placed.caseId);
      if (first)
        messages.push(
          `its id is also used at ${datasetPath(dataset.name, first.path)}:${first.line}`,
        );
      else firstWithId.set(placed.caseId, placed);
      for (const message of messages) {
        const path = datasetPath(dataset.name, placed.path);
        problems.push({ path, line: placed.line, message: `case ${placed.caseId}: ${message}` });
      }
    }
    return { ...environment, problems };
  });
}

function brokenReferences({ defectClasses = [], truth }: Case, plan: Plan): string[] {
  const ids = truth.criteria.map((criterion) => criterion.id);
  return [
    ...defectClasses
      .filter((name) => !Object.hasOwn(plan.defectClasses, name))
      .map((name) => `the plan has no defect class ${name}`),
    ...ids
      .filter((id, index) => ids.indexOf(id) < index)
      .map((id) => `two criteria have the id ${id}`),
  ];
}
