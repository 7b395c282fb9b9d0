import type { Brief } from "../../../schemas/brief.ts";
import { conditionsOf } from "../../dataset/loading/conditions.ts";
import type { Dataset, Environment } from "../../dataset/loading/dataset.ts";
import type { EventTable } from "../../grading/detections/event-table.ts";
import { execute } from "../../grading/detections/execute.ts";
import type { Evidence } from "../../environments/evidence/evidence.ts";
import { GroundsealError } from "../../base/errors.ts";
import { datasetPath, ENVIRONMENT_FILE } from "../../base/workspace/layout.ts";
import { dialectOf } from "../../environments/evidence/engines.ts";

/** Loads the exports, and returns the clock: by default, the second after their last event. */
export async function checkExports(
  evidence: Evidence,
  { name, snapshot }: Dataset,
  environment: Environment,
  table: EventTable,
  brief: Partial<Brief>,
  named: readonly string[] = [],
): Promise<string> {
  const engine = evidence.engineOf(environment);
  const usual = conditionsOf(environment, { input: "", evidence: brief.evidence });
  const own = usual.tables
    .filter((one) => one.name === table.name)
    .map((one) => ({ ...one, files: one.files.slice(-1) }));
  const [found] = await engine.survey(snapshot, { ...usual, clock: brief.clock, tables: own });
  const latest = found?.span && Math.floor(Date.parse(found.span.latest) / 1000 + 1) * 1000;
  const clock = brief.clock ?? (latest && new Date(latest).toISOString().replace(".000", ""));
  if (!clock || (found?.laterRows && !found.span)) {
    const message = "The exported events have no time, or none before the clock.";
    throw new GroundsealError("invalid-input", message, "Check the export, and --clock.");
  }

  const view = await engine.open(snapshot, { ...usual, clock });
  if (brief.query === undefined) return clock;
  const path = datasetPath(name, environment.name, ENVIRONMENT_FILE);
  const scope = { view, table, definition: environment.definition, path };
  const { language } = dialectOf(environment.definition);
  const execution = await execute(scope, { rule: { language, text: brief.query } });
  const absent = named.filter((id) => execution.ok && !execution.hits.has(id));
  if (execution.ok && execution.hits.size > 0 && absent.length === 0) return clock;
  const cause = execution.ok
    ? `No event matches ${absent.join(", ") || "the query"}.`
    : execution.message;
  const message = `The incident's events cannot be found. ${cause}`;
  throw new GroundsealError("invalid-input", message, "Check --query or --event.");
}
