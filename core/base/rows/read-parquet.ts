import { isUtf8 } from "node:buffer";
import { resolve } from "node:path";
import * as duckdb from "@duckdb/node-api";
import { GroundsealError, messageOf } from "../errors.ts";
import { Header, type Entry } from "./cells.ts";
import { MAX_NESTING, MAX_ROW_LENGTH, rowTooLarge } from "./limits.ts";
import { ambiguousColumns, rowEntry } from "./read-table.ts";
import { JSON_LITERAL, textOf, type Value } from "./value.ts";

const MAX_ROWS = 10_000_000;
const MAX_GROUP_BYTES = 2 ** 30;
const NULL: Value = { kind: "literal", text: "null" };

/** Reads a Parquet file. Its rows are numbered from 1, and those numbers stand for lines. */
export async function* readParquet(
  path: string,
  columns: readonly string[],
): AsyncGenerator<Entry> {
  const instance = await duckdb.DuckDBInstance.create(":memory:", {
    autoinstall_known_extensions: "false",
    autoload_known_extensions: "false",
    temp_directory: "",
    threads: "1",
  });
  const connection = await instance.connect();
  // DuckDB takes every path for a glob.
  const file = [resolve(path).replace(/[[*?]/g, "[$&]")];
  const ask = async (query: string): Promise<duckdb.DuckDBValue[][]> =>
    (await connection.runAndReadAll(query, file)).getRows();
  try {
    const [[rows, bytes] = []] = await ask(SIZES);
    requireModest(path, Number(rows), Number(bytes));
    const header = new Header(columnNames(path, await ask(SCHEMA)));
    yield* ambiguousColumns(header, columns, 1);
    let line = 0;
    for await (const chunk of await connection.stream(ROWS, file)) {
      for (let at = 0; at < chunk.rowCount; at++) {
        line++;
        const values = chunk.convertRowValues(at, valueOf).map((value) => value ?? NULL);
        const length = values.reduce((total, value) => total + textOf(value).length, 0);
        if (length > MAX_ROW_LENGTH) throw rowTooLarge(path, line);
        yield rowEntry(line, header, values);
      }
    }
    // A stream that fails part of the way may just end.
    if (line !== Number(rows)) throw new Error(`it breaks off after row ${line}`);
  } catch (error) {
    if (error instanceof GroundsealError) throw error;
    const [cause = ""] = messageOf(error).split("\n");
    const message = `${path} cannot be read as Parquet: ${cause}`;
    throw new GroundsealError("invalid-input", message, "Download or write the file again.");
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}

const ROWS = "FROM read_parquet($1, hive_partitioning = false)";
const SCHEMA = "SELECT name, coalesce(num_children, 0) FROM parquet_schema($1) OFFSET 1";
const SIZES = `SELECT sum(rows), max(bytes) FROM (
  SELECT any_value(row_group_num_rows) AS rows, sum(total_uncompressed_size) AS bytes
  FROM parquet_metadata($1) GROUP BY row_group_id)`;

function requireModest(path: string, rows: number, groupBytes: number): void {
  if (rows > MAX_ROWS) {
    const message = `${path} has more than ${MAX_ROWS / 1e6} million rows.`;
    throw new GroundsealError("too-large", message, "Split the file.");
  }
  if (groupBytes > MAX_GROUP_BYTES) {
    const message = `${path} has a row group that unpacks to more than ${MAX_GROUP_BYTES / 2 ** 30} GiB.`;
    throw new GroundsealError("too-large", message, "Write it with smaller row groups.");
  }
}

/** From the file's own schema, since DuckDB renames columns that differ only in letter case. */
function columnNames(path: string, fields: duckdb.DuckDBValue[][]): string[] {
  const names: string[] = [];
  /** How many members each of the groups around a field still has to come. */
  const open: number[] = [];
  for (const [name, members] of fields) {
    // The index of a data frame has no name in a CSV file either.
    if (open.length === 0) names.push(String(name).replace(/^__index_level_\d+__$/, ""));
    else open.push((open.pop() ?? 0) - 1);
    open.push(Number(members));
    if (open.length > MAX_NESTING) {
      const message = `${path} has a column that is nested more than ${MAX_NESTING} levels deep.`;
      throw new GroundsealError("too-large", message, "Flatten it, or leave it out.");
    }
    while (open.at(-1) === 0) open.pop();
  }
  return names;
}

function valueOf(value: duckdb.DuckDBValue, type: duckdb.DuckDBType): Value {
  if (value instanceof duckdb.DuckDBListValue && type instanceof duckdb.DuckDBListType) {
    return { kind: "list", items: value.items.map((item) => valueOf(item, type.valueType)) };
  }
  if (value instanceof duckdb.DuckDBStructValue && type instanceof duckdb.DuckDBStructType) {
    return mappingOf(
      type.entryNames.map((name) => [
        name,
        valueOf(value.entries[name] ?? null, type.typeForEntry(name)),
      ]),
    );
  }
  if (value instanceof duckdb.DuckDBMapValue && type instanceof duckdb.DuckDBMapType) {
    return mappingOf(
      value.entries.map((entry) => [
        textOf(valueOf(entry.key, type.keyType)),
        valueOf(entry.value, type.valueType),
      ]),
    );
  }
  // A data frame writes a missing number as NaN.
  if (value === null || Number.isNaN(value)) return NULL;
  const text = scalarText(value, type);
  const isText = typeof value === "string" || value instanceof duckdb.DuckDBBlobValue;
  return { kind: !isText && JSON_LITERAL.test(text) ? "literal" : "text", text };
}

function mappingOf(entries: [string, Value][]): Value {
  return { kind: "mapping", line: 0, entries: new Map(entries) };
}

function scalarText(value: duckdb.DuckDBValue, type: duckdb.DuckDBType): string {
  if (typeof value === "number" && type instanceof duckdb.DuckDBFloatType) return singleText(value);
  if (value instanceof duckdb.DuckDBBlobValue) {
    return Buffer.from(value.bytes).toString(isUtf8(value.bytes) ? "utf8" : "base64");
  }
  // Its own text would be in this machine's time zone.
  if (value instanceof duckdb.DuckDBTimestampTZValue) {
    return `${String(duckdb.timestampValue(value.micros))}+00:00`;
  }
  return String(value);
}

/** The fewest digits that give a 32-bit number back: 0.1, not 0.10000000149011612. */
function singleText(value: number): string {
  const roundings = Array.from({ length: 9 }, (_, at) => Number(value.toPrecision(at + 1)));
  return String(roundings.find((rounded) => Math.fround(rounded) === value) ?? value);
}
