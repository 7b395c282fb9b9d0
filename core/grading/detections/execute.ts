import type { QueryResult } from "../../../schemas/query.ts";
import {
  dialectOf,
  type EvidenceView,
  type Rule,
  type Translation,
} from "../../environments/evidence.ts";
import { inBatches, plural } from "../../base/values.ts";
import { jsonText } from "../../base/data.ts";
import { idOf, showId, type Event, type EventId } from "./event-id.ts";
import { eventsWithIds, IDS_AT_ONCE, rulesOf, type EventScope } from "./event-scope.ts";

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
export async function execute(
  scope: EventScope,
  { rule, exclusion }: Detection,
): Promise<Execution> {
  const query = await translate(scope, rule);
  if (!query.ok) return query;
  const excluded = exclusion && (await translate(scope, exclusion));
  if (excluded?.ok === false) return excluded;
  const key = JSON.stringify([scope.table.name, scope.table.idFields, query.text, excluded?.text]);
  let results = kept.get(scope.view);
  if (!results || results.hits > MAX_KEPT_HITS) results = { hits: 0, byQuery: new Map() };
  kept.set(scope.view, results);

  const known = results.byQuery.get(key);
  if (known) return known;
  const execution = await (excluded
    ? runWithout(scope, query.text, excluded.text)
    : run(scope, query.text));
  results.byQuery.set(key, execution);
  results.hits += execution.ok ? execution.hits.size : 0;
  return execution;
}

/** A rule as a query that the scope's engine runs. */
export async function translate(scope: EventScope, { language, text }: Rule): Promise<Translation> {
  const { view, table, definition } = scope;
  const dialect = dialectOf(definition);
  if (language === "sigma" && dialect.fromSigma) {
    const { tables } = await view.describe();
    const offered = definition.sigma ? tables : tables.filter(({ name }) => name === table.name);
    return dialect.fromSigma(text, offered, definition.sigma);
  }
  if (language !== "condition" && language !== dialect.language) {
    return refuse(
      `It is ${language}, and the ${definition.engine} engine runs only ${dialect.name}.`,
    );
  }
  const query = language === "condition" ? dialect.rows(table.name, text) : text;
  const fault = dialect.rules?.faultOf?.(query);
  return fault === undefined ? { ok: true, text: query } : refuse(fault);
}

async function run(scope: EventScope, query: string): Promise<Execution> {
  const outcome = await scope.view.query(query, { maxRows: MAX_HITS });
  if (!outcome.ok) return outcome;
  if (outcome.result.truncated) return refuse(`It returns more than ${plural(MAX_HITS, "row")}.`);
  return verifiedHits(scope, outcome.result);
}

async function runWithout(scope: EventScope, rule: string, exclusion: string): Promise<Execution> {
  const { idFields } = scope.table;
  const dialect = dialectOf(scope.definition);
  const { excluding } = rulesOf(scope);
  if ("without" in excluding) return run(scope, excluding.without(rule, exclusion, idFields));
  const whole = await run(scope, rule);
  if (!whole.ok) return whole;
  const hits = new Set(whole.hits);
  for (const batch of inBatches([...hits], IDS_AT_ONCE)) {
    const leftOut = await run(
      scope,
      excluding.narrowed(exclusion, dialect.hasIdAmong(idFields, batch)),
    );
    if (!leftOut.ok) return leftOut;
    for (const id of leftOut.hits) hits.delete(id);
  }
  return { ok: true, hits };
}

/** Each row must have a real event's id, and that event's values in the fields that it shows. */
async function verifiedHits(scope: EventScope, { columns, rows }: QueryResult): Promise<Execution> {
  const { name: table, idFields } = scope.table;
  const columnFor = (field: string): string | undefined =>
    columns.find(({ name }) => name.toLowerCase() === field.toLowerCase())?.name;
  const idColumns = idFields.flatMap((field) => columnFor(field) ?? []);
  if (idColumns.length < idFields.length) {
    return refuse(`It does not return ${idFields.join(" and ")}, so its rows name no event.`);
  }

  const ids = rows.map((row) => idOf(row, idColumns));
  const hits = new Set(ids.filter((id) => id !== undefined));
  const events = await eventsWithIds(scope, [...hits]);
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
