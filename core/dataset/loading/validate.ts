import type { Case } from "../../../schemas/case.ts";
import type { Problem } from "../../../schemas/error.ts";
import type { Plan } from "../../../schemas/plan.ts";
import { detectionMistakes } from "../../grading/detections/mistakes.ts";
import { taskOf } from "./briefs.ts";
import { modeOf } from "../../grading/suites/rule-generation/evaluator-names.ts";
import { datasetPath, ENVIRONMENT_FILE } from "../../base/workspace/layout.ts";
import type { Dataset, Environment, PlacedCase } from "./dataset.ts";
import { criterionValidator } from "./validate-criteria.ts";
import { definitionMistakes, taskMistakes } from "./validate-tables.ts";

/** Adds to each environment the problems that no single file shows: ids and references. */
export function validateReferences(dataset: Dataset): Environment[] {
  const firstWithId = new Map<string, PlacedCase>();
  return dataset.environments.map((environment) => {
    const definitionPath = datasetPath(dataset.name, environment.name, ENVIRONMENT_FILE);
    // A definition that did not parse has no tables, which would make every case look wrong.
    const isDefined = environment.problems.every(({ path }) => path !== definitionPath);
    const problems: Problem[] = [
      ...environment.problems,
      ...definitionMistakes(environment).map((message) => ({ path: definitionPath, message })),
    ];
    const criterionMistakes = criterionValidator(dataset.snapshot, environment);
    for (const placed of environment.cases) {
      const messages = brokenReferences(placed.content, dataset.plan);
      messages.push(...criterionMistakes(placed.content));
      if (isDefined) messages.push(...taskMistakes(environment, placed.content.task));
      if (isDefined) messages.push(...detectionMistakes(dataset, environment, placed));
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
    if (isDefined) problems.push(...briefProblems(dataset, environment));
    return { ...environment, problems };
  });
}

function briefProblems({ name, plan, environments }: Dataset, environment: Environment): Problem[] {
  if (environment.briefs.length === 0) return [];
  const elsewhere = new Map(
    environments
      .filter((other) => other !== environment)
      .flatMap(({ cases, briefs }) => [...cases, ...briefs])
      .map(({ caseId, path }) => [caseId, datasetPath(name, path)]),
  );
  return environment.briefs.flatMap(({ caseId, content, path }) =>
    [
      ...taskMistakes(environment, taskOf(content)),
      ...unplannedClasses(content.defectClasses, plan),
      ...[elsewhere.get(caseId) ?? []].flat().map((other) => `its id is also used at ${other}`),
    ].map((message) => ({ path: datasetPath(name, path), message })),
  );
}

function unplannedClasses(names: readonly string[] | undefined, plan: Plan): string[] {
  return (names ?? [])
    .filter((name) => !Object.hasOwn(plan.defectClasses, name))
    .map((name) => `the plan has no defect class ${name}`);
}

function brokenReferences({ defectClasses, truth }: Case, plan: Plan): string[] {
  const ids = truth.criteria.map((criterion) => criterion.id);
  return [
    ...unplannedClasses(defectClasses, plan),
    ...ids
      .filter((id, index) => ids.indexOf(id) < index)
      .map((id) => `two criteria have the id ${id}`),
    ...truth.criteria
      .filter((criterion) => criterion.check === "judge" && !criterion.onlyWithJudge && !plan.judge)
      .map(({ id }) => `criterion ${id} needs a judge; add \`judge: NAME\` to the plan`),
    ...truth.criteria
      .filter(
        (criterion) => plan.suite && (modeOf(criterion) ?? plan.suite.mode) !== plan.suite.mode,
      )
      .map(({ id }) => `criterion ${id} has another mode than the plan's suite`),
  ];
}
