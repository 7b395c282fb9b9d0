import type { KustoType } from "../../../../schemas/kusto-load.ts";
import type { Value } from "../../../base/reading.ts";

export interface SourceRow {
  /** Its line in the file, or else its number among the file's rows. */
  place: { line: number } | { row: number };
  fields: Iterable<[field: string, value: Value]>;
}

/** The rows of one file. They are read twice: for their types, and then for their values. */
export interface Source {
  /** For messages. */
  path: string;
  /** The fields that the file announces, and their types where it states them. */
  header: Map<string, KustoType | undefined>;
  /** In CSV every value is text, so a type shows only in how it is written. */
  format: "json" | "csv" | "portal-csv";
  rows(): AsyncIterable<SourceRow> | Iterable<SourceRow>;
}
