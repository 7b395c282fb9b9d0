import type { ResultLine, ResultRow } from "../../../../schemas/export.ts";
import { unicodeEscape, type Summary } from "./format.ts";

export async function* jsonl(
  { dataset, hash, provisional }: Summary,
  rows: AsyncIterable<ResultRow>,
): AsyncGenerator<string> {
  for await (const row of rows) {
    const line: ResultLine = { version: 1, dataset, datasetHash: hash, provisional, ...row };
    yield `${jsonLine(line)}\n`;
  }
}

/** Also escapes what JSON allows as it is, but a terminal would obey or a reader take for a line break. */
export function jsonLine(value: unknown): string {
  return JSON.stringify(value).replace(/[\u007F-\u009F\u2028-\u202E\u2066-\u2069]/g, unicodeEscape);
}
