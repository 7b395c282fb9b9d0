// All the text of a small table, which tells without a query that a field lacks a value.
import { DuckDBTypeId, type DuckDBConnection, type DuckDBType } from "@duckdb/node-api";
import { quoteName, quoteText } from "../../sql/quote.ts";

/** For each table. It counts towards a query's limit of memory. */
const MAX_BYTES = 2 ** 21;

/** What the cells of a field hold, in lower case, by the SQL for the field. */
export type FieldTexts = ReadonlyMap<string, string>;

export function fieldOf(struct: string, entry: string): string {
  return `struct_extract(${struct}, ${quoteText(entry)})`;
}

/** Of the text columns, and the text fields of structs. Of none, if they hold too much. */
export async function fieldTexts(
  connection: DuckDBConnection,
  table: string,
  columns: readonly { column: string; type: DuckDBType }[],
): Promise<FieldTexts> {
  const fields = columns.flatMap(({ column, type }) => textFields(quoteName(column), type));
  if (fields.length === 0) return new Map();
  const from = `FROM ${quoteName(table)}`;
  const size = await connection.runAndReadAll(
    `SELECT sum(strlen(concat(${fields.join()}))) ${from}`,
  );
  if (Number(size.value(0, 0)) > MAX_BYTES) return new Map();
  const joined = fields.map((field) => `lower(string_agg(${field}, ' '))`);
  const texts = await connection.runAndReadAll(`SELECT ${joined.join()} ${from}`);
  return new Map(fields.map((field, at) => [field, String(texts.value(at, 0) ?? "")]));
}

function textFields(cell: string, type: DuckDBType): string[] {
  if (type.typeId === DuckDBTypeId.STRUCT) {
    return type.entryNames.flatMap((entry) =>
      textFields(fieldOf(cell, entry), type.typeForEntry(entry)),
    );
  }
  return type.typeId === DuckDBTypeId.VARCHAR && type.alias === undefined ? [cell] : [];
}
