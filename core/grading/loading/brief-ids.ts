import type { Problem } from "../../../schemas/error.ts";
import { taskOf, type Dataset, type Environment } from "../../dataset/cases.ts";
import { dialectOf, findDialect, type Evidence } from "../../environments/evidence.ts";
import { GroundsealError } from "../../base/errors.ts";
import { datasetPath, definitionPath, ENVIRONMENT_FILE } from "../../base/workspace.ts";
import { groupBy, plural, sum, unique } from "../../base/values.ts";
import { idOf, showId } from "../detections/event-id.ts";
import { requireIdFields, type EventScope } from "../detections/event-scope.ts";
import { findEventTable } from "../detections/event-table.ts";

const IDS_EXAMINED = 20;

/** What is wrong with the ids that the briefs without a case will rest on, told before any is drafted. */
export async function briefIdWarnings(
  evidence: Evidence,
  dataset: Dataset,
  environment: Environment,
): Promise<Problem[]> {
  const { definition, briefs, cases } = environment;
  if (!findDialect(definition)) return [];
  const written = new Set(cases.map(({ caseId }) => caseId));
  const alike = groupBy(
    briefs.filter(({ caseId }) => !written.has(caseId)),
    ({ content }) => JSON.stringify([content.table, content.clock, content.evidence]),
  );
  const path = definitionPath(dataset.name, environment.name);
  const warnings: Problem[] = [];
  for (const [first, ...others] of alike.values()) {
    if (!first) continue;
    const table = findEventTable(definition, first.content.table);
    if (!table) {
      const who = others.length > 0 ? `it and ${plural(others.length, "other brief")}` : "it";
      const message = `${who} cannot be drafted. ${NEEDS_ID}`;
      warnings.push({ path: datasetPath(dataset.name, first.path), message });
      continue;
    }
    try {
      const view = await evidence.viewOf(dataset, environment, taskOf(first.content));
      if (!view) continue;
      const scope = { view, table, definition, path };
      await requireIdFields(scope);
      warnings.push(...(await faultsOfIds(scope)).map((message) => ({ path, message })));
    } catch (error) {
      if (!(error instanceof GroundsealError)) throw error;
      const message = `the ids of ${table.name} were not checked. ${error.message}`;
      warnings.push(...(error.problems.length > 0 ? error.problems : [{ path, message }]));
    }
  }
  return [...new Map(warnings.map((warning) => [JSON.stringify(warning), warning])).values()];
}

export const NEEDS_ID = `It needs one table with an \`id\` in ${ENVIRONMENT_FILE}, or \`table\` to choose among several.`;

async function faultsOfIds({ view, table, definition }: EventScope): Promise<string[]> {
  const { name, idFields } = table;
  const dialect = dialectOf(definition);
  if (!dialect.doubtfulIds) return [];
  const outcome = await view.query(dialect.doubtfulIds(name, idFields, IDS_EXAMINED));
  if (!outcome.ok) return [`the ids of ${name} were not checked. ${outcome.message}`];
  const doubtful = outcome.result.rows.map((row) => ({
    id: idFields.every((field) => row[field]) ? idOf(row, idFields) : undefined,
    count: Number(row.events_with_id),
  }));
  const faults: string[] = [];
  const missing = doubtful.filter(({ id }) => id === undefined);
  if (missing.length > 0) {
    const count = sum(missing.map((one) => one.count));
    const share = `${missing.length === IDS_EXAMINED ? "at least " : ""}${plural(count, "event")}`;
    faults.push(
      `${name}: ${idFields.join(" or ")} is missing from ${share}, which no brief can be about. Choose an \`id\` that every event has`,
    );
  }
  for (const { id, count } of doubtful) {
    if (id === undefined) continue;
    const copies = await view.query(dialect.rows(name, dialect.hasIdAmong(idFields, [id])));
    // An export may hold an event twice, which does no harm.
    if (!copies.ok || unique(copies.result.rows.map((row) => JSON.stringify(row))).length < 2)
      continue;
    const fault = `${name}: ${count} events that are not alike have the id ${showId(id)}, so no brief can be about one of them. Add a field to \`id\``;
    return [...faults, fault];
  }
  return faults;
}
