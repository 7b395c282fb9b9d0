import type { Log, Warn } from "../format.ts";
import { MAX_RECORD_BYTES, MAX_STRAY_LINES, recordTooLarge, tooManyStrayLines } from "./limits.ts";
import { logText, trimmedRange } from "./log-text.ts";
import { tryRecord } from "./parse-record.ts";

export interface JsonLine {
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

/** Each line's value. A line that is not JSON is left out, with a warning. */
export async function* jsonLines(log: Log, warn: Warn, warnOfCut: Warn): AsyncGenerator<JsonLine> {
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
