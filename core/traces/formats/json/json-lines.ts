import type { Log, Warn } from "../format.ts";
import { MAX_RECORD_BYTES, recordTooLarge } from "./limits.ts";
import { logText } from "./log-text.ts";
import { tryRecord } from "./parse-record.ts";

export interface JsonLine {
  value: unknown;
  line: number;
  /** Absent if the log had to be unpacked or decoded. */
  bytes?: { start: number; end: number };
}

/** Each line's value. A line that is not JSON is left out, with a warning. */
export async function* jsonLines(log: Log, warn: Warn): AsyncGenerator<JsonLine> {
  const { chunks, offset } = await logText(log);
  let line = 0;
  let next = offset ?? 0;
  for await (const [content, isEnded] of splitLines(chunks, log.name)) {
    const bytes = { start: next, end: next + content.length };
    next = bytes.end + 1;
    line++;
    const text = content.toString().trim();
    if (text === "") continue;
    const value = tryRecord(text, `${log.name}:${line}`);
    if (value !== undefined) yield { value, line, ...(offset !== undefined && { bytes }) };
    else if (isEnded) warn(`${log.name}:${line} is not JSON, and was left out.`);
    else warn(`${log.name} is cut off in line ${line}. It was read as far as it goes.`);
  }
}

async function* splitLines(
  chunks: AsyncIterable<Buffer>,
  name: string,
): AsyncGenerator<[content: Buffer, isEnded: boolean]> {
  let parts: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    let start = 0;
    for (let end = chunk.indexOf(10); end >= 0; end = chunk.indexOf(10, start)) {
      yield [Buffer.concat([...parts, chunk.subarray(start, end)]), true];
      parts = [];
      size = 0;
      start = end + 1;
    }
    parts.push(chunk.subarray(start));
    size += chunk.length - start;
    if (size > MAX_RECORD_BYTES) throw recordTooLarge(name);
  }
  yield [Buffer.concat(parts), false];
}
