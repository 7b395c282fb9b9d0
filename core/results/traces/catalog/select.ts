import { openSqlite } from "../../../base/system.ts";

const MOST_CHARACTERS = 32 * 2 ** 20;
const LEADING_COMMENTS = /^(?:\s|--[^\n]*|\/\*[^]*?\*\/)*/;

export type Cell = string | number | null;

export interface TraceRows {
  columns: string[];
  rows: Record<string, Cell>[];
  /** There were more rows than the limit on their number or size allows. */
  truncated: boolean;
}

export interface Selection {
  file: string;
  sql: string;
  maxRows: number;
}

/** Runs one statement that only reads. Nothing can interrupt it but the end of its process. */
export function select({ file, sql, maxRows }: Selection): TraceRows {
  // Some pragmas act as soon as they are prepared.
  if (!/^(?:select|with|values)\b/i.test(sql.replace(LEADING_COMMENTS, ""))) throw notReading();
  const catalog = openSqlite(file, { readonly: true });
  try {
    const statement = catalog.prepare<[], unknown[]>(sql);
    if (!statement.reader || !statement.readonly) throw notReading();
    const columns = distinctNames(statement.columns().map(({ name }) => name));
    const rows: TraceRows["rows"] = [];
    let characters = 0;
    for (const values of statement.raw().safeIntegers().iterate()) {
      const cells = values.map(toCell);
      for (const cell of cells) characters += String(cell).length;
      if (rows.length === maxRows || characters > MOST_CHARACTERS)
        return { columns, rows, truncated: true };
      rows.push(Object.fromEntries(columns.map((name, at) => [name, cells[at] ?? null])));
    }
    return { columns, rows, truncated: false };
  } finally {
    catalog.close();
  }
}

function notReading(): Error {
  return new Error("only one SELECT is allowed");
}

/** A join can give two columns one name, and a row is an object. */
function distinctNames(names: readonly string[]): string[] {
  return names.map((name, at) => (names.indexOf(name) === at ? name : `${name}:${at + 1}`));
}

function toCell(value: unknown): Cell {
  if (typeof value === "bigint")
    return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  return Buffer.isBuffer(value) ? value.toString("hex") : (value as Cell);
}
