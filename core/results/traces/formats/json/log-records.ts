import type { Log, Warn } from "../format.ts";
import { fieldsOf, type Fields } from "./fields.ts";
import { isJsonLines } from "./is-json-lines.ts";
import { jsonDocument } from "./json-document.ts";
import { jsonItems, type JsonItem } from "./json-items.ts";
import { jsonLines } from "./json-lines.ts";
import { logHead } from "./log-text.ts";

export interface LogRecord extends Omit<JsonItem, "index"> {
  /** Empty unless the value is an object. */
  fields: Fields;
  place: string;
}

/** A log's records, whether it has one to a line, a list of them, or just one. */
export async function* logRecords(
  log: Log,
  warn: Warn,
  warnOfCut: Warn = warn,
): AsyncGenerator<LogRecord> {
  const head = (await logHead(log)).toString();
  // A captured stream may open with a line of standard error.
  const isStream = !/^[\s[\],]*\{/.test(head) && /^\[*\{ *"/m.test(head);
  if (isStream || (await isJsonLines(log))) {
    for await (const { line, ...item } of jsonLines(log, warn, warnOfCut))
      yield recordOf(item, `line ${line}`);
  } else if (/^\s*\[/.test(head)) {
    for await (const { index, ...item } of jsonItems(log, [], warnOfCut))
      yield recordOf(item, `/${index}`);
  } else yield recordOf(await jsonDocument(log, warnOfCut), "/");
}

export function recordOf(item: Omit<JsonItem, "index">, place: string): LogRecord {
  return { ...item, fields: fieldsOf(item.value), place };
}

/** The place of something within a record. A line is place enough. */
export function placeWithin(place: string, pointer: string): string {
  return place.startsWith("line") ? place : place.replace(/\/$/, "") + pointer;
}
