import { textOf, type Value } from "./value.ts";

export interface Row {
  kind: "row";
  /** Where the row begins, from 1. */
  line: number;
  cells: Cells;
}

/** A row, a row with nothing in it, or a place in the file that could not be read. */
export type Entry =
  Row | { kind: "blank"; line: number } | { kind: "problem"; line: number; message: string };

/** An open file, whose rows can be read any number of times. */
export interface RowFile {
  /** What messages call it: its path, and for a workbook its sheet, as in `quiz.xlsx[Cases]`. */
  place: string;
  /**
   * The rows, and the problems between them. `columns` are the names that the caller will look up:
   * they show where the header, or the list of rows, is. None of them has to be there.
   */
  rows(columns: readonly string[]): AsyncIterable<Entry> | Iterable<Entry>;
}

/** Two column names are the same if they differ only in letter case, spaces, `_` and `-`. */
export function columnKey(name: string): string {
  return name
    .normalize("NFC")
    .toLowerCase()
    .replace(/[\s_\-\u200b]+/g, "");
}

/** How many of the expected columns are among the names. */
export function countMatches(names: Iterable<string>, columns: readonly string[]): number {
  const keys = new Set([...names].filter((name) => name.length < 200).map(columnKey));
  const isPresent = (column: string): boolean =>
    keys.has(columnKey(column)) || keys.has(columnKey(column.split(".")[0] ?? ""));
  return columns.filter(isPresent).length;
}

/** Column names in order, shared by all the rows that have them. */
export class Header {
  readonly names: readonly string[];
  readonly #positions = new Map<string, number>();

  constructor(names: readonly string[]) {
    this.names = names;
  }

  /** The column with exactly this name, else one with the same key, else -1. */
  positionOf(name: string): number {
    let position = this.#positions.get(name);
    if (position === undefined) {
      const key = columnKey(name);
      position = this.names.indexOf(name);
      if (position < 0) position = this.names.findIndex((other) => columnKey(other) === key);
      this.#positions.set(name, position);
    }
    return position;
  }
}

export class Cells {
  readonly #header: Header;
  /** In the order of `names`. A short row of a table has fewer. */
  readonly values: readonly Value[];

  constructor(header: Header, values: readonly Value[]) {
    this.#header = header;
    this.values = values;
  }

  /** The column names as the file spells them. */
  get names(): readonly string[] {
    return this.#header.names;
  }

  /** The cell, or nothing if the row has no such column. `a.b` and `a.0` reach nested values. */
  value(column: string): Value | undefined {
    const position = this.#header.positionOf(column);
    if (position >= 0) return this.values[position];
    if (!column.includes(".")) return undefined;
    const [first = "", ...steps] = column.split(".");
    return steps.reduce(memberOf, this.value(first));
  }

  text(column: string): string | undefined {
    const value = this.value(column);
    return value && textOf(value);
  }
}

function memberOf(value: Value | undefined, step: string): Value | undefined {
  if (value?.kind === "list") return /^-?\d+$/.test(step) ? value.items.at(+step) : undefined;
  return value?.kind === "mapping" ? value.entries.get(step) : undefined;
}
