export type QueryLanguage = "sql" | "kql" | "spl";

/** The few queries that groundseal writes itself. Names and texts are given bare, and quoted here. */
export interface Dialect {
  language: QueryLanguage;
  /** What people call the language. */
  name: string;
  /** The column types that hold text or whole numbers. */
  idTypes: RegExp;
  /** A condition: the fields, as text and joined by the separator, make one of the ids. */
  hasIdAmong(fields: readonly string[], ids: readonly string[], separator?: string): string;
  /** By default, every row. */
  rows(table: string, condition?: string): string;
  /** The fields of the rows that meet a condition, each as text under its own name. */
  texts(table: string, fields: readonly string[], condition: string): string;
  /** One row, with the column `events`. */
  count(table: string): string;
  /** In order, in the column `value`. */
  distinctValues(table: string, column: string): string;
  /** Rows whose columns, joined by spaces and in lower case, match. That text is the column `text`. */
  rowsMatching(table: string, columns: readonly string[], pattern: string): string;
  /** The longest first, in the columns `earlier` and `later`. */
  longestGaps(table: string, timeColumn: string, most: number): string;
}
