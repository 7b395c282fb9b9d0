import { hasKey, type Criterion } from "../../../schemas/criterion.ts";
import type { Problem } from "../../../schemas/error.ts";
import type { Plan } from "../../../schemas/plan.ts";
import {
  allCases,
  casesById,
  definitionMistakes,
  taskMistakes,
  taskOf,
  type Dataset,
  type Environment,
  type PlacedCase,
} from "../../dataset/cases.ts";
import { groupBy } from "../../base/values.ts";
import { datasetPath, definitionPath } from "../../base/workspace.ts";
import type { Placement } from "../criteria/run-check.ts";
import { askedOfJudge, needsJudge } from "../judges/referral.ts";
import { runCheckOf } from "../run-checks/index.ts";
import { suiteOf } from "../suites/index.ts";
import { lacksMutations } from "../detections/mistakes.ts";

/**
 * Adds to each environment the problems that no single file shows: ids and references. A case that
 * refers to no other is not checked again if it is the very object that passed in `earlier`.
 */
export function validateReferences(
  dataset: Dataset,
  earlier: readonly Environment[] = [],
): Environment[] {
  const repeats = repeatedIds(dataset);
  return dataset.environments.map((environment) => {
    const definedAt = definitionPath(dataset.name, environment.name);
    // A definition that did not parse has no tables, which would make every case look wrong.
    const isDefined = environment.problems.every(({ path }) => path !== definedAt);
    const problems: Problem[] = [
      ...environment.problems,
      ...definitionMistakes(environment).map((message) => ({ path: definedAt, message })),
    ];
    const cases = casesById(environment);
    const passed = earlier.find((it) => it.name === environment.name && it.problems.length === 0);
    environment.cases.forEach((placed, at) => {
      const isKnown = passed?.cases[at] === placed && standsAlone(placed);
      if (isKnown && repeats.size === 0) return;
      const messages = isKnown
        ? []
        : caseMistakes({ dataset, environment, placed, cases, isDefined });
      const first = repeats.get(placed);
      if (first)
        messages.push(
          `its id is also used at ${datasetPath(dataset.name, first.path)}:${first.line}`,
        );
      for (const message of messages) {
        const path = datasetPath(dataset.name, placed.path);
        problems.push({ path, line: placed.line, message: `case ${placed.caseId}: ${message}` });
      }
    });
    if (isDefined) problems.push(...briefProblems(dataset, environment));
    return { ...environment, problems };
  });
}

/** The cases whose id an earlier one has, each with the first that has it. */
function repeatedIds(dataset: Dataset): Map<PlacedCase, PlacedCase | undefined> {
  const cases = allCases(dataset);
  if (casesById(dataset).size === cases.length) return new Map();
  const alike = [...groupBy(cases, ({ caseId }) => caseId).values()];
  return new Map(alike.flatMap(([first, ...later]) => later.map((one) => [one, first] as const)));
}

function standsAlone({ content }: PlacedCase): boolean {
  return content.twinOf === undefined && content.truth.criteria.every(hasKey);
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

function caseMistakes(placement: Placement): string[] {
  const { dataset, environment, placed, isDefined } = placement;
  const { defectClasses, task, truth } = placed.content;
  const { suite } = dataset.plan;
  const mistakes = unplannedClasses(defectClasses, dataset.plan);
  truth.criteria.forEach(({ id }, index) => {
    if (truth.criteria.findIndex((other) => other.id === id) < index)
      mistakes.push(`two criteria have the id ${id}`);
  });
  for (const criterion of suite ? truth.criteria : []) {
    if ((suiteOf(criterion)?.modeOf?.(criterion) ?? suite?.mode) !== suite?.mode)
      mistakes.push(`criterion ${criterion.id} has another mode than the plan's suite`);
  }
  if (!placed.isWithheld) mistakes.push(...criteriaMistakes(placement));
  if (isDefined) mistakes.push(...taskMistakes(environment, task));
  return mistakes;
}

/** For trying changes to the criteria of an environment's cases. Mutations can be written later. */
export function criteriaValidator(
  dataset: Dataset,
  environment: Environment,
): (placed: PlacedCase) => string[] {
  const place = { dataset, environment, cases: casesById(environment), isDefined: true };
  return (placed) => criteriaMistakes({ ...place, placed }).filter((one) => !lacksMutations(one));
}

function criteriaMistakes(placement: Placement): string[] {
  const mistakes = twinMistakes(placement);
  for (const one of placement.placed.content.truth.criteria)
    mistakes.push(...checkMistakes(needsJudge(one) ? askedOfJudge(one) : one, placement));
  return mistakes;
}

function checkMistakes(criterion: Criterion, placement: Placement): string[] {
  return hasKey(criterion) ? [] : (runCheckOf(criterion).validate?.(criterion, placement) ?? []);
}

function twinMistakes({ environment, placed, cases }: Placement): string[] {
  const { id, twinOf, truth } = placed.content;
  if (twinOf === undefined) return [];
  const original = cases.get(twinOf)?.content;
  if (twinOf === id) return ["it cannot be its own twin"];
  if (!original) return [`it is a twin of ${twinOf}, which is no case of ${environment.name}`];
  if (original.twinOf !== undefined) return [`its original, ${twinOf}, is a twin itself`];
  const isCompared = truth.criteria.some(({ check }) => check === "twin");
  return isCompared ? [] : ["a twin needs a criterion with `check: twin`"];
}
