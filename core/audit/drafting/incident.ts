import { readFile, stat } from "node:fs/promises";
import { basename } from "node:path";
import { stringify } from "yaml";
import type { Brief } from "../../../schemas/brief.ts";
import type { Incident } from "../../../schemas/drafting.ts";
import {
  chosenEnvironment,
  conditionsOf,
  environmentNamed,
  isRemote,
  requireValid,
  type Dataset,
  type Environment,
} from "../../dataset/cases.ts";
import { loadDataset, openDataset } from "../../grading/datasets.ts";
import { execute, findEventTable, type EventTable } from "../../grading/detections.ts";
import {
  dialectOf,
  withEvidence,
  type Dialect,
  type Evidence,
} from "../../environments/evidence.ts";
import { GroundsealError } from "../../base/errors.ts";
import { safeName } from "../../dataset/editing.ts";
import { unlessMissing } from "../../base/system.ts";
import {
  checkName,
  datasetPath,
  definitionPath,
  ENVIRONMENT_FILE,
  withDatasetLock,
  writeWorkspaceFile,
  type Workspace,
} from "../../base/workspace.ts";
import { withChanges } from "../../dataset/integrity.ts";

const MAX_EXPORT_BYTES = 256 * 1024 * 1024;

export interface IncidentRequest extends Pick<
  Brief,
  "scenario" | "verdict" | "query" | "table" | "clock" | "question"
> {
  dataset: string;
  environment?: string;
  id: string;
  /** The exported events. */
  files: readonly string[];
  type?: Brief["type"];
  /** The ids of the events that matter, in place of a query. */
  events?: readonly string[];
  /** The wrong verdict that was first given. */
  overturns?: Brief["verdict"];
}

/** Freezes exported events and their clock, and writes the brief. Nothing is written unless all loads. */
export function recordIncident(workspace: Workspace, request: IncidentRequest): Promise<Incident> {
  return withDatasetLock(workspace, checkName("dataset", request.dataset), async () => {
    const dataset = await openDataset(workspace, request.dataset);
    const environment = chosenEnvironment(dataset, request.environment);
    requireOwnFiles(environment);
    const table = findEventTable(environment.definition, request.table);
    if (!table) {
      const hint = `Give the table an \`id\` in ${ENVIRONMENT_FILE}, and choose among several with --table.`;
      throw new GroundsealError("usage", `${environment.name} has no one table of events.`, hint);
    }
    const exports = await readExports(request);
    const briefPath = `briefs/${request.id}.yaml`;
    requireNew(dataset, environment, request.id, [...exports.keys()]);

    const brief = briefOf(request, dialectOf(environment.definition), table, [...exports.keys()]);
    const changes = new Map<string, Uint8Array | string>(exports).set(briefPath, stringify(brief));
    const after = await loadDataset(withChanges(dataset.snapshot, environment.name, changes));
    const placed = environmentNamed(after, environment.name);
    requireValid([placed]);
    const clock = await withEvidence(workspace, (evidence) =>
      checkExports(evidence, after, placed, table, brief, request.events),
    );
    changes.set(briefPath, stringify({ ...brief, clock }, { lineWidth: 0 }));

    const shown = (path: string): string => datasetPath(dataset.name, environment.name, path);
    for (const [path, content] of changes)
      await writeWorkspaceFile(workspace, shown(path), content);
    const evidence = [...exports.keys()].map(shown);
    return { case: request.id, brief: shown(briefPath), evidence, clock, needsModel: !brief.query };
  });
}

/** A service's tables are the same for every case, so one case's export has no place in them. */
function requireOwnFiles({ name, definition }: Environment): void {
  if (!isRemote({ definition })) return;
  const message = `An incident's export needs the duckdb engine, and ${name} uses ${definition.engine}.`;
  const hint = "Choose another --environment, or put the events in the service and write a brief.";
  throw new GroundsealError("usage", message, hint);
}

async function readExports({ id, files }: IncidentRequest): Promise<Map<string, Uint8Array>> {
  const exports = new Map<string, Uint8Array>();
  for (const [index, file] of files.entries()) {
    const found = await unlessMissing(stat(file));
    if (!found?.isFile() || found.size === 0 || found.size > MAX_EXPORT_BYTES) {
      const hint = "Give a file of events, of up to 256 MiB.";
      throw new GroundsealError("invalid-input", `${file} is missing, empty or too large.`, hint);
    }
    const [stem = "", ...extensions] = basename(file).split(".");
    const name = [`${index + 1}-${stem}`, ...extensions.filter(Boolean)].map(safeName).join(".");
    exports.set(`evidence/incidents/${checkName("case", id)}/${name}`, await readFile(file));
  }
  return exports;
}

function requireNew(dataset: Dataset, { name }: Environment, id: string, paths: string[]): void {
  const isTaken =
    paths.some((path) => dataset.snapshot.files.has(`${name}/${path}`)) ||
    dataset.snapshot.files.has(`${name}/briefs/${id}.yaml`) ||
    dataset.environments
      .flatMap(({ cases, briefs }) => [...cases, ...briefs])
      .some(({ caseId }) => caseId.toLowerCase() === id.toLowerCase());
  if (!isTaken) return;
  const message = `${dataset.name} already has a case, brief or incident ${id}.`;
  throw new GroundsealError("usage", message, "Choose another --id.");
}

function briefOf(
  request: IncidentRequest,
  dialect: Dialect,
  table: EventTable,
  paths: string[],
): Partial<Brief> {
  const { type, scenario, verdict, question, clock, events, overturns } = request;
  if (overturns && overturns === verdict) {
    const hint = "--verdict is the right one, and --overturns the one that was wrong.";
    throw new GroundsealError("usage", `${verdict} cannot overturn itself.`, hint);
  }
  const byId = events && dialect.rows(table.name, dialect.hasIdAmong(table.idFields, events));
  return {
    type,
    scenario: overturns ? `${scenario}\nIt was first judged ${overturns}, wrongly.` : scenario,
    verdict,
    question,
    query: request.query ?? byId,
    table: request.table,
    clock,
    evidence: { [table.name]: paths },
  };
}

/** Loads the exports, and returns the clock: by default, the second after their last event. */
async function checkExports(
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
  const path = definitionPath(name, environment.name);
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
