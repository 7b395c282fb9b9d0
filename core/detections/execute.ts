import type { QueryResult } from "../../schemas/query.ts";
import { idText, quoteName } from "../environments/duckdb/sql.ts";
import type { EvidenceView } from "../environments/engine.ts";
import { jsonText } from "../grading/reading/json.ts";
import { sigmaToSql } from "../sigma/translate.ts";
import { plural } from "../system/text.ts";
import { idOf, showId, type Event, type EventId } from "./event-id.ts";
import type { Rule } from "./read-rule.ts";
import { eventsWithIds, type Scene } from "./scene.ts";

const MAX_HITS = 100_000;
/** For each view. Past it, the results that were kept are forgotten. */
const MAX_KEPT_HITS = 2_000_000;

/** A rule, less whatever an exclusion matches. */
export interface Detection {
  rule: Rule;
  exclusion?: Rule;
}

/** A refusal is the author's doing. If the engine fails, an error is thrown instead. */
export type Execution = { ok: true; hits: ReadonlySet<EventId> } | Refusal;
type Refusal = { ok: false; message: string };

const kept = new WeakMap<EvidenceView, { hits: number; byQuery: Map<string, Execution> }>();

/** The real events that a detection hits. Equal queries on one view run once. */
export async function execute(scene: Scene, detection: Detection): Promise<Execution> {
  const query = await queryOf(scene, detection);
  if (!query.ok) return query;
  const key = JSON.stringify([scene.table.name, scene.table.idFields, query.sql]);
  let results = kept.get(scene.view);
  if (!results || results.hits > MAX_KEPT_HITS) results = { hits: 0, byQuery: new Map() };
  kept.set(scene.view, results);

  const known = results.byQuery.get(key);
  if (known) return known;
  const execution = await run(scene, query.sql);
  results.byQuery.set(key, execution);
  results.hits += execution.ok ? execution.hits.size : 0;
  return execution;
}

type Query = { ok: true; sql: string } | Refusal;

async function queryOf(scene: Scene, { rule, exclusion }: Detection): Promise<Query> {
  const whole = await translate(scene, rule);
  if (!whole.ok || !exclusion) return whole;
  const excluded = await translate(scene, exclusion);
  if (!excluded.ok) return excluded;
  const idIn = (relation: string): string => idText(scene.table.idFields, relation);
  const sql = `SELECT * FROM (\n${whole.sql}\n) AS hit ANTI JOIN (\n${excluded.sql}\n) AS left_out ON ${idIn("hit")} = ${idIn("left_out")}`;
  return { ok: true, sql };
}

export async function translate(scene: Scene, { language, text }: Rule): Promise<Query> {
  const { view, table, definition } = scene;
  if (language === "sql") return { ok: true, sql: text };
  if (language === "condition") {
    return { ok: true, sql: `SELECT * FROM ${quoteName(table.name)} WHERE ${text}` };
  }
  const { tables } = await view.describe();
  const offered = definition.sigma ? tables : tables.filter(({ name }) => name === table.name);
  return sigmaToSql(text, offered, definition.sigma);
}

async function run(scene: Scene, sql: string): Promise<Execution> {
  const outcome = await scene.view.query(sql, { maxRows: MAX_HITS });
  if (!outcome.ok) return outcome;
  if (outcome.result.truncated) return refuse(`It returns more than ${plural(MAX_HITS, "row")}.`);
  return verifiedHits(scene, outcome.result);
}

/** Each row must have a real event's id, and that event's values in the fields that it shows. */
async function verifiedHits(scene: Scene, { columns, rows }: QueryResult): Promise<Execution> {
  const { name: table, idFields } = scene.table;
  const columnFor = (field: string): string | undefined =>
    columns.find(({ name }) => name.toLowerCase() === field.toLowerCase())?.name;
  const idColumns = idFields.flatMap((field) => columnFor(field) ?? []);
  if (idColumns.length < idFields.length) {
    return refuse(`It does not return ${idFields.join(" and ")}, so its rows name no event.`);
  }

  const ids = rows.map((row) => idOf(row, idColumns));
  const hits = new Set(ids.filter((id) => id !== undefined));
  const events = await eventsWithIds(scene, [...hits]);
  const [sample = {}] = events.values();
  const shown = Object.keys(sample).flatMap((field) => {
    const column = columnFor(field);
    return column === undefined ? [] : { field, column };
  });
  for (const [index, row] of rows.entries()) {
    const id = ids[index];
    if (id === undefined) return refuse("It returns a row that has no id.");
    const event = events.get(id);
    if (!event) return refuse(`It returns ${showId(id)}, which is no event of ${table}.`);
    const altered = shown.find(({ field, column }) => !isAlike(row[column], event[field]));
    if (altered)
      return refuse(`It gives event ${showId(id)} another ${altered.field} than it has.`);
  }
  return { ok: true, hits };
}

/** A query may cast a field to text, or change its letter case, and still tell the truth. */
function isAlike(shown: Event[string] = null, real: Event[string] = null): boolean {
  return shown === real || jsonText(shown).toLowerCase() === jsonText(real).toLowerCase();
}

function refuse(message: string): Refusal {
  return { ok: false, message };
}
