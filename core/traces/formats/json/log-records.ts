import type { Log, Warn } from "../format.ts";
import { fieldsOf, type Fields } from "./fields.ts";
import { isJsonLines } from "./is-json-lines.ts";
import { jsonDocument } from "./json-document.ts";
import { jsonItems, type JsonItem } from "./json-items.ts";
import { jsonLines } from "./json-lines.ts";
import { logHead } from "./log-text.ts";

export interface LogRecord extends Pick<JsonItem, "bytes" | "isCutOff"> {
  fields: Fields;
  place: string;
}

/** A log's objects, whether it has one to a line, a list of them, or just one. */
export async function* logRecords(log: Log, warn: Warn): AsyncGenerator<LogRecord> {
  const head = (await logHead(log)).toString();
  // A captured stream may open with a line of standard error.
  if (!/^\s*(\[\s*)?\{/.test(head) || (await isJsonLines(log))) {
    for await (const { value, line, bytes } of jsonLines(log, warn)) {
      yield { fields: fieldsOf(value), place: `line ${line}`, bytes };
    }
  } else if (/^\s*\[/.test(head)) {
    for await (const { value, index, ...rest } of jsonItems(log, [], warn)) {
      yield { fields: fieldsOf(value), place: `/${index}`, ...rest };
    }
  } else {
    const warnings: string[] = [];
    const fields = fieldsOf(await jsonDocument(log, (message) => warnings.push(message)));
    for (const warning of warnings) warn(warning);
    yield { fields, place: "/", ...(warnings.length > 0 && { isCutOff: true }) };
  }
}

/** The place of something within a record. A line is place enough. */
export function placeWithin(place: string, pointer: string): string {
  return place.startsWith("line") ? place : place.replace(/\/$/, "") + pointer;
}
