import type { Log, Warn } from "../format.ts";
import { fieldsOf, type Fields } from "./fields.ts";
import { jsonItems, type JsonItem } from "./json-items.ts";
import { logHead, logText, trimmedRange } from "./log-text.ts";
import { MAX_RECORD_BYTES, MAX_STRAY_LINES, recordTooLarge, tooManyStrayLines } from "./limits.ts";
import { closeJson, parseRecord, tryRecord } from "./parse-record.ts";

export interface LogRecord extends Omit<JsonItem, "index"> {
  /** Empty unless the value is an object. */
  fields: Fields;
  place: string;
}

interface JsonLine {
  value: unknown;
  line: number;
  /** Absent if the log had to be unpacked or decoded. */
  bytes?: { start: number; end: number };
}

interface Line {
  content: Buffer;
  line: number;
  start: number;
  isEnded: boolean;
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

/** Each line's value. A line that is not JSON is left out, with a warning. */
async function* jsonLines(log: Log, warn: Warn, warnOfCut: Warn): AsyncGenerator<JsonLine> {
  const { chunks, offset } = await logText(log);
  let strays = 0;
  for await (const { content, line, start, isEnded } of splitLines(chunks, log.name)) {
    const text = content.toString();
    if (text.trim() === "") continue;
    const value = tryRecord(text.trim(), `${log.name}:${line}`);
    if (value !== undefined) {
      const bytes = offset === undefined ? undefined : trimmedRange(text, offset + start, content);
      yield { value, line, bytes };
    } else if (!isEnded) {
      warnOfCut(`${log.name} is cut off in line ${line}. It was read as far as it goes.`);
    } else if (++strays > MAX_STRAY_LINES) throw tooManyStrayLines(log.name);
    else warn(`${log.name}:${line} is not JSON, and was left out.`);
  }
}

/** Empty lines are counted, and not handed on. */
async function* splitLines(chunks: AsyncIterable<Buffer>, name: string): AsyncGenerator<Line> {
  let parts: Buffer[] = [];
  let [line, start, passed] = [1, 0, 0];
  for await (const chunk of chunks) {
    let from = 0;
    for (let end = chunk.indexOf(10); end >= 0; end = chunk.indexOf(10, from)) {
      if (passed + end > start) {
        const content = Buffer.concat([...parts, chunk.subarray(from, end)]);
        parts = [];
        yield { content, line, start, isEnded: true };
      }
      line++;
      from = end + 1;
      start = passed + from;
    }
    if (from < chunk.length) parts.push(chunk.subarray(from));
    passed += chunk.length;
    if (passed - start > MAX_RECORD_BYTES) throw recordTooLarge(`${name}:${line}`);
  }
  yield { content: Buffer.concat(parts), line, start, isEnded: false };
}

/** The whole log as one value. One that is cut off is closed after its last whole value. */
async function jsonDocument(log: Log, warn: Warn): Promise<{ value: unknown; isCutOff?: true }> {
  const parts: Buffer[] = [];
  let size = 0;
  for await (const chunk of (await logText(log)).chunks) {
    size += chunk.length;
    if (size > MAX_RECORD_BYTES) throw recordTooLarge(log.name);
    parts.push(chunk);
  }
  const text = Buffer.concat(parts).toString();
  const whole = tryRecord(text, log.name);
  if (whole !== undefined) return { value: whole };
  const repaired = parseRecord(closeJson(text) ?? text, log.name);
  warn(`${log.name} is cut off. It was read as far as it goes.`);
  return { value: repaired, isCutOff: true };
}

/** Whether a value ends on the first line and something else follows. No record is held in memory. */
async function isJsonLines(log: Log): Promise<boolean> {
  let seam = "";
  for await (const chunk of (await logText(log)).chunks) {
    const text = (seam + chunk.toString("latin1")).trimStart();
    const end = text.indexOf("\n");
    const next = end < 0 ? "" : text.slice(end).trimStart().charAt(0);
    // Within one JSON value, a closing bracket is followed only by a comma or another one.
    if (next !== "") return /^[\]}][^,\]}]$/.test(text.slice(0, end).trimEnd().slice(-1) + next);
    seam = text.trimEnd().slice(-1) + (end < 0 ? "" : "\n");
  }
  return false;
}
