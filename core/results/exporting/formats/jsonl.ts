import type { ResultLine, ResultRow } from "../../../../schemas/export.ts";
import { jsonLine } from "../../../base/data.ts";
import type { Summary } from "./format.ts";

export async function* jsonl(
  { dataset, hash, provisional }: Summary,
  rows: AsyncIterable<ResultRow>,
): AsyncGenerator<string> {
  for await (const row of rows) {
    const line: ResultLine = { version: 1, dataset, datasetHash: hash, provisional, ...row };
    yield `${jsonLine(line)}\n`;
  }
}
