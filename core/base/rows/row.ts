import type { Cells } from "./cells.ts";

export interface Row {
  kind: "row";
  /** Where the row begins, from 1. */
  line: number;
  cells: Cells;
}

/** A row, a row with nothing in it, or a place in the file that could not be read. */
export type Entry =
  Row | { kind: "blank"; line: number } | { kind: "problem"; line: number; message: string };
