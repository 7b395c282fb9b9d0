import {
  DuckDBTypeId,
  JsonDuckDBValueConverter,
  type DuckDBConnection,
  type DuckDBResult,
  type DuckDBType,
  type DuckDBValue,
  type Json,
} from "@duckdb/node-api";
import type { QueryResult } from "../../../../schemas/query.ts";
import { messageOf } from "../../../base/errors.ts";
import { truncate } from "../../../base/values.ts";
import { exactly, parseExactly } from "../../../base/data.ts";
import type { QueryOutcome } from "../../engine/engine.ts";
import { distinctNames, quoteName } from "../../sql/quote.ts";
import type { QueryJob } from "../messages.ts";
import { inspectQuery, type Scope } from "./guard.ts";

const MAX_RESULT_MEBIBYTES = 64;
const MAX_MESSAGE_LENGTH = 2000;
const OUT_OF_MEMORY = "The query needs more memory than its limit.";
const TOO_LARGE = `The result is over ${MAX_RESULT_MEBIBYTES} MiB. Select less.`;

export function isPastLimit(message: string): boolean {
  return message === OUT_OF_MEMORY || message === TOO_LARGE;
}

export async function columnsOf(
  connection: DuckDBConnection,
  relation: string,
): Promise<QueryResult["columns"]> {
  const described = await connection.runAndReadAll(`DESCRIBE ${quoteName(relation)}`);
  return described.getRows().map(([name, type]) => ({ name: String(name), type: String(type) }));
}

export async function runQuery(
  connection: DuckDBConnection,
  scope: Scope,
  { text, maxRows, wholeMilliseconds }: QueryJob,
): Promise<QueryOutcome> {
  try {
    const { refusal, usesChance } = await inspectQuery(connection, text, scope);
    if (refusal !== undefined) return { ok: false, message: truncate(refusal, MAX_MESSAGE_LENGTH) };
    const result =
      (await tryWhole(connection, text, wholeMilliseconds)) ?? (await connection.stream(text));
    return {
      ok: true,
      result: await readResult(result, maxRows).finally(() => result.closeSync()),
      ...(usesChance && { usesChance }),
    };
  } catch (error) {
    if (messageOf(error).startsWith("IO Error")) throw error;
    return { ok: false, message: explain(messageOf(error)) };
  }
}

/**
 * DuckDB plans a streamed query twice, which is most of the cost of a quick one. Nothing if it is
 * slow or fails, since it may do neither in the rows that are wanted.
 */
async function tryWhole(
  connection: DuckDBConnection,
  text: string,
  milliseconds: number | undefined,
): Promise<DuckDBResult | undefined> {
  if (milliseconds === undefined) return undefined;
  // Again and again, since DuckDB forgets an interruption that comes before the query starts.
  const timer = setInterval(() => connection.interrupt(), milliseconds);
  const result = await connection.run(text).catch(() => undefined);
  clearInterval(timer);
  return result;
}

/** DuckDB's advice on memory is about settings that no query can change. */
function explain(message: string): string {
  if (message.startsWith("Out of Memory")) return OUT_OF_MEMORY;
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
        throw new Error(TOO_LARGE);
      }
      rows.push(row);
    }
  }
  return { columns, rows, truncated: false };
}

const TIMESTAMP = /^(\d{4}-\d\d-\d\d) ([\d:.]+)(\+00)?$/;

/** A value as JSON, in which a number is a number unless that would change it. */
function toJson(value: DuckDBValue, type: DuckDBType): Json {
  if (value === null) return null;
  if (typeof value === "bigint") return exactly(value.toString());
  if (typeof value === "string") return type.alias === "JSON" ? parseCell(value) : value;
  switch (type.typeId) {
    case DuckDBTypeId.DECIMAL:
      return exactly(
        String(value)
          .replace(/(\.\d*?)0*$/, "$1")
          .replace(/\.$/, ""),
      );
    case DuckDBTypeId.INTERVAL:
      return String(value);
    case DuckDBTypeId.TIMESTAMP:
    case DuckDBTypeId.TIMESTAMP_S:
    case DuckDBTypeId.TIMESTAMP_MS:
    case DuckDBTypeId.TIMESTAMP_NS:
    case DuckDBTypeId.TIMESTAMP_TZ:
    case DuckDBTypeId.TIMESTAMP_TZ_NS:
      return String(value).replace(TIMESTAMP, "$1T$2Z");
    default:
      return JsonDuckDBValueConverter(value, type, toJson);
  }
}

function parseCell(json: string): Json {
  try {
    return parseExactly(json) as Json;
  } catch {
    // DuckDB's JSON also takes NaN and a trailing comma.
    return json;
  }
}
