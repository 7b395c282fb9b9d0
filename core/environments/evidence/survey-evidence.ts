import type { Problem } from "../../../schemas/error.ts";
import { conditionsOf, type Conditions } from "../../dataset/loading/conditions.ts";
import type { Dataset, Environment } from "../../dataset/loading/dataset.ts";
import { describeProblem, GroundsealError } from "../../base/errors.ts";
import { groupBy } from "../../base/system/collections.ts";
import { plural } from "../../base/system/text.ts";
import { datasetPath, ENVIRONMENT_FILE } from "../../base/workspace/layout.ts";
import type { EvidenceView, Survey } from "../engine/engine.ts";
import type { Evidence } from "./evidence.ts";
import { requireFreeNames } from "../simulator/names.ts";
import { emptyWindow, environmentWarnings, strayEvidence } from "./time-warnings.ts";

export interface Validation {
  /** These stop the environment. */
  problems: Problem[];
  warnings: Problem[];
}

/** Loads what every case will see. */
export async function surveyEvidence(
  evidence: Evidence,
  dataset: Dataset,
  environment: Environment,
): Promise<Validation> {
  const shared = conditionsOf(environment);
  const engine = evidence.engineOf(environment);
  const survey = (conditions: Conditions): Promise<Survey[]> =>
    engine.survey(dataset.snapshot, conditions);
  const problems = new Map<string, Problem>();
  const warnings: Problem[] = [];
  const notes = new Map<string, Problem>();
  async function open(conditions: Conditions): Promise<EvidenceView> {
    const view = await engine.open(dataset.snapshot, conditions);
    for (const note of view.notes ?? []) notes.set(describeProblem(note), note);
    return view;
  }
  let isAway = false;
  async function attempt(
    place: Omit<Problem, "message">,
    check: () => Promise<string[]>,
  ): Promise<void> {
    if (isAway) return;
    try {
      warnings.push(...(await check()).map((message) => ({ ...place, message })));
    } catch (error) {
      if (!(error instanceof GroundsealError)) throw error;
      if (error.problems.length === 0) {
        // A service that is away says nothing against the files, and a run meets it as a fault.
        if (!shared.service) throw error;
        warnings.push({ ...place, message: `its evidence was not checked. ${error.message}` });
        isAway = true;
      }
      for (const problem of error.problems) problems.set(describeProblem(problem), problem);
    }
  }

  await attempt(
    { path: datasetPath(dataset.name, environment.name, ENVIRONMENT_FILE) },
    async () => {
      const view = await open(shared);
      if (view.simulate) requireFreeNames(dataset, environment, await view.describe());
      return environmentWarnings(environment, await survey(shared));
    },
  );
  if (problems.size > 0) return { problems: [...problems.values()], warnings };

  const alike = groupBy(environment.cases, ({ content: { task } }) =>
    JSON.stringify([task.clock, task.window, task.evidence]),
  );
  for (const [first, ...others] of alike.values()) {
    if (!first) continue;
    const { task } = first.content;
    const who = `case ${first.caseId}${others.length > 0 ? ` and ${plural(others.length, "other")}` : ""}`;
    await attempt({ path: datasetPath(dataset.name, first.path), line: first.line }, async () => {
      const conditions = conditionsOf(environment, task);
      // Added files can change a column's type, and so break a view.
      if (task.evidence) await open(conditions);
      const found = [
        ...emptyWindow(task, conditions, await survey(conditions)),
        ...(task.evidence ? strayEvidence(task, await survey(onlyAdded(conditions))) : []),
      ];
      return found.map((message) => `${who}: ${message}`);
    });
  }
  return { problems: [...problems.values()], warnings: [...notes.values(), ...warnings] };
}

function onlyAdded(conditions: Conditions): Conditions {
  const added = conditions.tables.filter(({ files }) => files.length > 1);
  return {
    ...conditions,
    tables: added.map((table) => ({ ...table, files: table.files.slice(1) })),
  };
}
