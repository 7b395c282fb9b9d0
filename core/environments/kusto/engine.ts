import type { EvidenceDescription } from "../../../schemas/query.ts";
import type { Conditions } from "../../dataset/cases.ts";
import type { Snapshot } from "../../dataset/integrity.ts";
import type { Engine, EvidenceView, QueryOptions, QueryOutcome, Survey } from "../engine/engine.ts";
import type { DatabaseSchema, StoredFunction, StoredRelation } from "../engine/database-schema.ts";
import { quoteInstant, quoteName } from "../kql/quote.ts";
import { unusable } from "../engine/unusable.ts";
import { ask, openKustoClient, type KustoClient, type QueryContext } from "./client.ts";
import { fingerprintDatabase } from "./fingerprint.ts";
import { readSchema } from "./schema.ts";
import { hiddenConnection, isVaried, withVariation } from "./variation.ts";
import { notLater, onClock } from "./clock.ts";
import { guardQuery } from "../kql/guard.ts";
import { definitionPath } from "../../base/workspace.ts";

export function openKusto(): Engine {
  // A client holds a token, which is worth keeping between runs.
  const clients = new Map<string, KustoClient>();

  function contextOf(conditions: Conditions): QueryContext {
    const { service } = conditions;
    if (service?.engine !== "kusto") throw new Error("These conditions name no Kusto cluster.");
    const key = JSON.stringify([service.url, service.auth, service.tokenEnv]);
    const client = clients.get(key) ?? openKustoClient(service);
    clients.set(key, client);
    return { client, database: service.database, conditions };
  }

  // A criterion opens its variations one after another, on a schema that is pinned. An engine that
  // overlapping work shares can outlive a fingerprint.
  const schemas = new Map<string, DatabaseSchema>();

  async function open(snapshot: Snapshot, conditions: Conditions): Promise<EvidenceView> {
    const { service, tables } = conditions;
    const table = tables.find(isVaried);
    if (!table) return viewOf(contextOf(conditions));
    if (service?.engine !== "kusto" || service.hiddenDatabase === undefined) {
      throw new Error("A variation needs a hidden database.");
    }
    const context = contextOf({ ...conditions, service: hiddenConnection(service) });
    const key = JSON.stringify([service.url, service.database, conditions.revision]);
    const schema = schemas.get(key) ?? (await readSchema(context));
    schemas.set(key, schema);
    const { hiddenDatabase } = service;
    return viewOf(await withVariation(context, snapshot, table, { schema, hiddenDatabase }));
  }

  return {
    open,
    survey(snapshot, conditions) {
      const path = definitionPath(snapshot.dataset, conditions.environment);
      return surveyDatabase(contextOf(conditions), path);
    },
    fingerprint: (conditions, window) => fingerprintDatabase(contextOf(conditions), window),
    close() {
      clients.clear();
      return Promise.resolve();
    },
  };
}

function viewOf(context: QueryContext): EvidenceView {
  let description: EvidenceDescription | undefined;
  return {
    describe: async () => (description ??= await describeDatabase(context)),
    query: (text, options) => runQuery(context, text, options),
  };
}

async function runQuery(
  { client, database, conditions }: QueryContext,
  typed: string,
  { maxRows = conditions.queryLimits.rows, signal }: QueryOptions = {},
): Promise<QueryOutcome> {
  const guarded = guardQuery(typed);
  if (!guarded.ok) return guarded;
  const clocked = onClock(conditions, typed, guarded.tokens);
  if (!clocked.ok) return clocked;
  const { text, properties, notes } = clocked;
  const remarks = { ...(text !== typed && { sent: text }), ...(notes.length > 0 && { notes }) };

  const reply = await client.query({
    database,
    text,
    // One row past the limit shows that there are more, even if the service does not say so.
    properties: { ...properties, truncationmaxrecords: maxRows + 1 },
    seconds: conditions.queryLimits.seconds,
    signal,
  });
  if (!reply.ok) return { ...reply, ...remarks };
  if (reply.tables.length > 1) {
    const message = `The query gave ${reply.tables.length} tables, and must give one. Send them one at a time, or use \`union\`.`;
    return { ok: false, message, ...remarks };
  }
  const { columns = [], rows = [] } = reply.tables[0] ?? {};
  const truncated = reply.truncated || rows.length > maxRows;
  return { ok: true, result: { columns, rows: rows.slice(0, maxRows), truncated }, ...remarks };
}

type Relation = EvidenceDescription["tables"][number];

/** All that a query can reach, whether or not `tables` lists it. */
async function describeDatabase(context: QueryContext): Promise<EvidenceDescription> {
  const { relations, functions } = await readSchema(context);
  const tables: Relation[] = [];
  for (const relation of relations) tables.push(await describeRelation(context, relation));
  for (const { name, description, columns } of functions.filter(isView)) {
    tables.push({ name, kind: "view", description, columns });
  }
  const macros = functions
    .filter((stored) => !isView(stored))
    .map(({ name, parameters }) => name + parameters);
  return { language: "kql", dialect: "Kusto", clock: context.conditions.clock, tables, macros };
}

function isView({ parameters, columns }: StoredFunction): boolean {
  return parameters === "()" && columns.length > 0;
}

async function describeRelation(
  context: QueryContext,
  relation: StoredRelation,
): Promise<Relation> {
  const { conditions } = context;
  const listed = conditions.tables.find(({ name }) => name === relation.name);
  if (!listed) return relation;
  const { name, kind, description = relation.description } = listed;
  const timeColumn = listed.time || undefined;
  const { clock } = conditions;
  const visible = timeColumn && clock ? ` | where ${notLater(timeColumn, clock)}` : "";
  const reply = await ask(context, `${quoteName(name)}${visible} | count`);
  const count = reply.ok ? reply.tables[0]?.rows[0]?.Count : undefined;
  const rows = typeof count === "number" ? count : undefined;
  return { name, kind, description, rows, timeColumn, columns: relation.columns };
}

/** Asks only about the tables that have a `time`. `path` is that of environment.yaml. */
async function surveyDatabase(context: QueryContext, path: string): Promise<Survey[]> {
  const surveys: Survey[] = [];
  for (const { name: table, time } of context.conditions.tables) {
    if (time === undefined) surveys.push({ table, laterRows: 0 });
    else if (time !== false) surveys.push(await surveyTable(context, table, time, path));
  }
  return surveys;
}

async function surveyTable(
  context: QueryContext,
  table: string,
  timeColumn: string,
  path: string,
): Promise<Survey> {
  const { database, conditions } = context;
  const time = quoteName(timeColumn);
  const end = quoteInstant(conditions.clock ?? "9999-12-31T23:59:59Z");
  const text = `${quoteName(table)} | summarize Later = countif(${time} > ${end}), Earliest = minif(${time}, ${time} <= ${end}), Latest = maxif(${time}, ${time} <= ${end})`;
  const reply = await ask(context, text);
  if (!reply.ok) {
    const message = `${table} needs the datetime column ${timeColumn} in the database ${database}: ${reply.message}`;
    throw unusable({ path, message });
  }
  const { Later, Earliest, Latest } = reply.tables[0]?.rows[0] ?? {};
  const hasSpan = typeof Earliest === "string" && typeof Latest === "string";
  return {
    table,
    timeColumn,
    laterRows: Number(Later ?? 0),
    ...(hasSpan && {
      span: { earliest: inMilliseconds(Earliest), latest: inMilliseconds(Latest) },
    }),
  };
}

function inMilliseconds(instant: string): string {
  return new Date(instant).toISOString();
}
