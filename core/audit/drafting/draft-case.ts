import {
  conditionsOf,
  draftedPaths,
  environmentNamed,
  provenanceOf,
  taskOf,
  type PlacedBrief,
  type VerifiedDataset,
} from "../../dataset/cases.ts";
import { findEventTable, requireIdFields } from "../../grading/detections.ts";
import { NEEDS_ID } from "../../grading/datasets.ts";
import { dialectOf, findDialect } from "../../environments/evidence.ts";
import { definitionPath } from "../../base/workspace.ts";
import { plural, truncate } from "../../base/values.ts";
import { datasetWith } from "./candidate.ts";
import { Invalid, orStuck, Stuck, type CaseContext, type EnvironmentContext } from "./context.ts";
import { writeCriteria } from "./stages/criteria.ts";
import { locate } from "./stages/locate.ts";
import { solveDetection, solveTriage, type Draft } from "./stages/reference.ts";
import { writeTask } from "./stages/task.ts";

/** Takes a brief through the stages, and writes nothing. Throws `Stuck` if it needs a person. */
export async function draftCase(
  shared: EnvironmentContext,
  dataset: VerifiedDataset,
  environment: string,
  brief: PlacedBrief,
): Promise<Draft> {
  const context = await orStuck("survey", () => caseContextOf(shared, dataset, environment, brief));
  const finding = await locate(context);
  const input = await writeTask(context, finding);
  const draft =
    brief.content.type === "detection"
      ? await solveDetection(context, finding, input)
      : await solveTriage(context, finding, input, await writeCriteria(context, finding, input));

  const taken = [...draft.files.keys()].find((path) =>
    context.dataset.snapshot.files.has(`${environment}/${path}`),
  );
  if (taken) throw new Stuck("validate", `${taken} exists, and drafting did not write it.`);
  return draft;
}

async function caseContextOf(
  shared: EnvironmentContext,
  current: VerifiedDataset,
  name: string,
  brief: PlacedBrief,
): Promise<CaseContext> {
  const earlier = draftedPaths(provenanceOf(environmentNamed(current, name), brief.caseId));
  const removals = new Map(earlier.map((path) => [path, null]));
  const dataset = removals.size > 0 ? await datasetWith(shared, current, name, removals) : current;
  const environment = environmentNamed(dataset, name);
  const { definition } = environment;
  if (!findDialect(definition)) {
    throw new Invalid(`Drafting reads tables, and the ${definition.engine} engine has none.`);
  }
  const table = findEventTable(definition, brief.content.table);
  const view = await shared.evidence.viewOf(dataset, environment, taskOf(brief.content));
  if (!table || !view) throw new Invalid(NEEDS_ID);
  const scope = {
    view,
    table,
    definition,
    path: definitionPath(dataset.name, name),
  };
  await requireIdFields(scope);
  const context = { ...shared, dataset, environment, brief, scope };
  return { ...context, survey: brief.content.query === undefined ? await survey(context) : "" };
}

const GAPS_SHOWN = 2;

/** The tables, their time ranges and their longest gaps. Code does it, so none of it is made up. */
async function survey(context: Omit<CaseContext, "survey">): Promise<string> {
  const { evidence, dataset, environment, brief, scope } = context;
  const conditions = conditionsOf(environment, taskOf(brief.content));
  const spans = await evidence.engineOf(environment).survey(dataset.snapshot, conditions);
  const { dialect, clock = "not set", tables } = await scope.view.describe();
  const { name: language } = dialectOf(scope.definition);
  const spoken = dialect.includes(language) ? dialect : `${dialect} ${language}`;
  const lines = [`The evidence is queried in ${spoken}. The clock is ${clock}.`];
  for (const { name, rows, columns, timeColumn } of tables) {
    const names = truncate(columns.map((column) => column.name).join(", "), 2000);
    lines.push(`- ${name}${rows === undefined ? "" : `, ${plural(rows, "row")}`}: ${names}`);
    const span = spans.find(({ table }) => table === name)?.span;
    if (!span || timeColumn === undefined) continue;
    const gaps = await longestGaps(scope, name, timeColumn);
    lines.push(`  From ${span.earliest} to ${span.latest}. Longest gaps: ${gaps}.`);
  }
  return lines.join("\n");
}

async function longestGaps(
  { view, definition }: CaseContext["scope"],
  table: string,
  column: string,
): Promise<string> {
  const outcome = await view.query(dialectOf(definition).longestGaps(table, column, GAPS_SHOWN));
  return outcome.ok ? JSON.stringify(outcome.result.rows) : "unknown";
}
