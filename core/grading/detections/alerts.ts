// Reads a rule's rows as alerts, and finds the events that each names by id.
import type { QueryResult } from "../../../schemas/query.ts";
import { escapeRegExp, plural, unique } from "../../base/values.ts";
import { jsonText } from "../../base/data.ts";
import { eventId, idOf, showId, type Event, type EventId } from "./event-id.ts";
import { eventsWithIds, fieldsOf, type EventScope, type Selection } from "./event-scope.ts";
import { refuse, type Output, type Refusal } from "./output.ts";

/** And as many events may be named in all. */
export const MAX_ALERTS = 100_000;

/** Between ids that were joined into one text. */
const SEPARATORS = /[\s,;|[\]]+/;

type Cell = Event[string];

export interface Alert {
  row: Event;
  /** The real events that it names. */
  events: EventId[];
  /** It is one event, and no summary: it shows none but that event's fields, or all of them. */
  isEvent: boolean;
  /** It shows a value besides those of the events that it names. */
  showsMore: boolean;
  /** How it differs from the one event that it names. */
  mismatch?: string;
}

export interface Alerts {
  ok: true;
  alerts: Alert[];
  /** The rule shows every field of the table. */
  isWhole: boolean;
  /** Each is the columns that name events together. */
  idColumns: string[][];
  /** The events that the alerts name. */
  events: ReadonlyMap<EventId, Event>;
}

/** The columns that are named like the id fields, if all are there. */
export function idColumnsOf(
  result: QueryResult,
  idFields: readonly string[],
): string[] | undefined {
  const columns = idFields.flatMap((field) => columnFor(result, field) ?? []);
  return columns.length === idFields.length ? columns : undefined;
}

function columnFor({ columns }: QueryResult, field: string): string | undefined {
  return columns.find(({ name }) => name.toLowerCase() === field.toLowerCase())?.name;
}

/** `rerun` runs the same rule on fewer events, where the engine can. */
export async function readAlerts(
  scope: EventScope,
  result: QueryResult,
  rerun?: (selection: Selection) => Promise<Output>,
): Promise<Alerts | Refusal> {
  const { name: table, idFields } = scope.table;
  const fields = await fieldsOf(scope);
  const shown = fields.flatMap((field) => {
    const column = columnFor(result, field);
    return column === undefined ? [] : { field, column };
  });
  const own = idColumnsOf(result, idFields);
  const extra = result.columns
    .map(({ name }) => name)
    .filter((name) => !shown.some(({ column }) => column === name));
  const idColumns = own ? [own] : [];
  const events = new Map<EventId, Event>();

  for (const columns of [...idColumns, ...(await likelyIdColumns(scope, result, extra))]) {
    const texts = unique(result.rows.flatMap((row) => textsIn(row, columns, idFields)));
    if (texts.length > MAX_ALERTS) {
      return refuse(`It names more than ${plural(MAX_ALERTS, "event")}.`);
    }
    const found = await lookUp(scope, texts);
    const unreal = texts.find((text) => !isReal(text, found));
    if (columns === own) {
      if (unreal !== undefined) {
        return refuse(`It returns ${showId(unreal)}, which is no event of ${table}.`);
      }
    } else if (unreal === undefined && (await holdsIds(scope, columns, found, rerun))) {
      idColumns.push(columns);
    } else continue;
    for (const [id, event] of found) events.set(id, event);
  }
  if (own && result.rows.some((row) => own.some((column) => row[column] === null))) {
    return refuse("It returns a row that has no id.");
  }

  const isWhole = shown.length === fields.length;
  const alerts = result.rows.map((row): Alert => {
    const named = namedIn(row, idColumns, idFields, events);
    const id = own && idOf(row, own);
    const event = id === undefined ? undefined : events.get(id);
    if (id === undefined || !event) return { row, events: named, isEvent: false, showsMore: true };
    const other = shown.find(({ field, column }) => !isAlike(row[column], event[field]));
    const mismatch = other && `It gives event ${showId(id)} another ${other.field} than it has.`;
    const showsMore = mismatch !== undefined || extra.length > 0;
    const isEvent = !showsMore || (isWhole && mismatch === undefined && named.length === 1);
    return { row, events: named, isEvent, showsMore, mismatch };
  });
  return { ok: true, alerts: withoutCopies(alerts), isWhole, idColumns, events };
}

/** Which of these events a row names. */
export function namedIn(
  row: Event,
  idColumns: readonly string[][],
  idFields: readonly string[],
  events: Pick<ReadonlySet<EventId>, "has">,
): EventId[] {
  const texts = idColumns.flatMap((columns) => textsIn(row, columns, idFields));
  const ids = texts.flatMap((text) => (events.has(text) ? text : partsOf(text)));
  return unique(ids.filter((id) => events.has(id)));
}

/** An export may hold an event twice, and a join may repeat it. */
function withoutCopies(alerts: readonly Alert[]): Alert[] {
  const keyOf = (alert: Alert): unknown => (alert.showsMore ? alert : alert.events[0]);
  return [...new Map(alerts.map((alert) => [keyOf(alert), alert])).values()];
}

/** What would be ids. Lists in several columns run side by side, and a lone value goes with each item. */
function textsIn(row: Event, columns: readonly string[], idFields: readonly string[]): string[] {
  const lists = columns.map((column) => itemsOf(row[column] ?? null, idFields));
  if (lists.some((list) => list.length === 0)) return [];
  const length = Math.max(...lists.map((list) => list.length));
  return Array.from({ length }, (_, at) =>
    eventId(lists.map((list) => list[list.length === 1 ? 0 : at] ?? "")),
  );
}

function itemsOf(cell: Cell, idFields: readonly string[]): string[] {
  if (cell === null) return [];
  if (Array.isArray(cell)) return cell.flatMap((item) => itemsOf(item, idFields));
  return [(typeof cell === "object" ? idOf(cell, idFields) : undefined) ?? jsonText(cell)];
}

function partsOf(text: string): string[] {
  return text.split(SEPARATORS).filter((part) => part !== "");
}

async function lookUp(scope: EventScope, texts: readonly string[]): Promise<Map<EventId, Event>> {
  const whole = await eventsWithIds(scope, texts);
  const joined = texts.filter((text) => !whole.has(text) && SEPARATORS.test(text));
  const parts = unique(joined.flatMap(partsOf)).slice(0, MAX_ALERTS);
  return new Map([...whole, ...(await eventsWithIds(scope, parts))]);
}

function isReal(text: string, events: ReadonlyMap<EventId, Event>): boolean {
  const parts = events.has(text) ? [text] : partsOf(text);
  return parts.length > 0 && parts.every((part) => events.has(part));
}

/** Columns such as `id_2` or `list(id)`, whose first value is a real id. */
async function likelyIdColumns(
  scope: EventScope,
  { rows }: QueryResult,
  extra: readonly string[],
): Promise<string[][]> {
  const { idFields } = scope.table;
  const [first = "", ...others] = idFields;
  const together = extra
    .filter((name) => others.length > 0 && name.includes(first))
    .map((name) => idFields.map((field) => name.replace(first, () => field)))
    .filter((columns) => columns.every((column) => extra.includes(column)));
  const samples = [...extra.map((name) => [name]), ...together].flatMap((columns) => {
    const row = rows.find((one) => textsIn(one, columns, idFields).length > 0);
    const [text] = row ? textsIn(row, columns, idFields) : [];
    // A lone number is far more often a count than an id.
    const isCount = columns.every(
      (name) => typeof row?.[name] === "number" && !mentionsAny(name, idFields),
    );
    return text === undefined || isCount ? [] : { columns, text };
  });
  const found = await lookUp(scope, unique(samples.map(({ text }) => text)));
  return samples.filter(({ text }) => isReal(text, found)).map(({ columns }) => columns);
}

function mentionsAny(name: string, idFields: readonly string[]): boolean {
  return idFields.some((field) => name.toLowerCase().includes(field.toLowerCase()));
}

/** A value may equal an id by chance or by design. A true id is gone once its event is. */
async function holdsIds(
  { table: { idFields } }: EventScope,
  columns: string[],
  found: ReadonlyMap<EventId, Event>,
  rerun: ((selection: Selection) => Promise<Output>) | undefined,
): Promise<boolean> {
  const ids = [...found.keys()];
  if (!rerun) {
    const fields = idFields.map(escapeRegExp).join("|");
    const renamed = new RegExp(String.raw`^(?:(?:list|set|min|max)_)?(?:${fields})(?:s|_?\d+)?$`);
    return ids.some((id) => !/^\d+$/.test(id)) || columns.every((name) => renamed.test(name));
  }
  const output = await rerun({ without: ids });
  return (
    output.ok &&
    output.result.rows.every((row) => namedIn(row, [columns], idFields, found).length === 0)
  );
}

/** A query may cast a field to text, or change its letter case, and still tell the truth. */
function isAlike(shown: Cell = null, real: Cell = null): boolean {
  return shown === real || jsonText(shown).toLowerCase() === jsonText(real).toLowerCase();
}
