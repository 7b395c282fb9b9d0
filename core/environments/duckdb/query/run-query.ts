import type { DuckDBConnection, DuckDBResult } from "@duckdb/node-api";
import type { QueryResult } from "../../../../schemas/query.ts";
import { messageOf } from "../../../base/errors.ts";
import { truncate } from "../../../base/system/text.ts";
import type { QueryOutcome } from "../../engine/engine.ts";
import { distinctNames } from "../../sql/quote.ts";
import { findRefusal } from "./guard.ts";
import { toJson } from "./values.ts";

const MAX_RESULT_MEBIBYTES = 64;
const MAX_MESSAGE_LENGTH = 2000;

export async function runQuery(
  connection: DuckDBConnection,
  relations: readonly string[],
  { text, maxRows }: { text: string; maxRows: number },
): Promise<QueryOutcome> {
  try {
    const refusal = await findRefusal(connection, text, relations);
    if (refusal !== undefined) return { ok: false, message: truncate(refusal, MAX_MESSAGE_LENGTH) };
    const result = await connection.stream(text);
    return {
      ok: true,
      result: await readResult(result, maxRows).finally(() => result.closeSync()),
    };
  } catch (error) {
    if (messageOf(error).startsWith("IO Error")) throw error;
    return { ok: false, message: explain(messageOf(error)) };
  }
}

/** DuckDB's advice on memory is about settings that no query can change. */
function explain(message: string): string {
  if (message.startsWith("Out of Memory")) return "The query needs more memory than its limit.";
  return truncate(message.trim(), MAX_MESSAGE_LENGTH);
}

async function readResult(result: DuckDBResult, maxRows: number): Promise<QueryResult> {
  const types = result.columnTypes();
  const names = distinctNames(result.columnNames());
  const columns = types.map((type, index) => ({
    name: names[index] ?? "",
    type: type.alias ?? type.toString(),
  }));
  const rows: QueryResult["rows"] = [];
  let length = 0;
  for await (const chunk of result) {
    for (let index = 0; index < chunk.rowCount; index++) {
      if (rows.length >= maxRows) return { columns, rows, truncated: true };
      const values = chunk.getRowValues(index);
      const row = Object.fromEntries(
        types.map((type, column) => [names[column] ?? "", toJson(values[column] ?? null, type)]),
      );
      length += JSON.stringify(row).length;
      if (length > MAX_RESULT_MEBIBYTES * 2 ** 20) {
        throw new Error(`The result is over ${MAX_RESULT_MEBIBYTES} MiB. Select less.`);
      }
      rows.push(row);
    }
  }
  return { columns, rows, truncated: false };
}
