import type { Problem } from "../../../schemas/error.ts";
import { describeProblem, errorWithProblems, GroundsealError } from "../../base/errors.ts";
import { plural, quote, truncate, unique } from "../../base/values.ts";
import {
  openRows,
  type Entry,
  type ReadOptions,
  type Row,
  type RowFile,
} from "../../base/reading.ts";

const PROGRESS_MILLISECONDS = 200;

/** A file that is being imported, and everything that was found wrong with it. */
export class Source {
  readonly path: string;
  readonly blankLines: number[] = [];
  /** What was assumed about the file: its encoding, or where its header is. */
  readonly notes = new Set<string>();
  readonly #columns: readonly string[];
  readonly #options: ReadOptions;
  readonly #problems: Problem[] = [];
  /** Those of `columns` that no row has had so far. */
  #missingColumns: readonly string[];
  #firstNames: readonly string[] | undefined;
  #file: RowFile | undefined;

  constructor(path: string, columns: readonly string[], options: ReadOptions = {}) {
    this.path = path;
    this.#columns = columns;
    this.#missingColumns = columns;
    this.#options = options;
  }

  /** What messages call the file: its path, and a workbook's sheet. */
  get place(): string {
    return this.#file?.place ?? this.path;
  }

  /** From the start, noting nothing. Finding the encoding takes a pass, so that is done once. */
  async entries(): Promise<AsyncIterable<Entry> | Iterable<Entry>> {
    this.#file ??= await openRows(this.path, {
      encoding: this.#options.encoding,
      sheet: this.#options.sheet,
      onNote: (note) => {
        this.notes.add(describeProblem(note));
        this.#options.onNote?.(note);
      },
    });
    return this.#file.rows(this.#columns);
  }

  async *rows(onProgress?: (rows: number) => void): AsyncGenerator<Row> {
    let [count, reportedAt] = [0, performance.now()];
    for await (const entry of await this.entries()) {
      count++;
      if (performance.now() - reportedAt >= PROGRESS_MILLISECONDS) {
        reportedAt = performance.now();
        onProgress?.(count);
      }
      if (entry.kind === "problem") this.reject(entry.line, entry.message);
      else if (entry.kind === "blank") this.blankLines.push(entry.line);
      else yield this.#noteColumns(entry);
    }
    if (this.#firstNames) return;
    this.requireNoProblems();
    throw new GroundsealError(
      "invalid-input",
      `${this.place} holds no rows.`,
      "A table needs a header and at least one row below it.",
    );
  }

  reject(line: number, message: string): void {
    this.#problems.push({ path: this.place, line, message });
  }

  /** Whether any row so far has the column. */
  has(column: string): boolean {
    return this.#columns.includes(column) && !this.#missingColumns.includes(column);
  }

  /** A column that no row has is one mistake, and is not reported once for each row. */
  requireColumns(columns: readonly string[], hint: string): void {
    const missing = columns.filter((column) => !this.has(column)).map(quote);
    if (missing.length === 0) return;
    const found = truncate((this.#firstNames ?? []).map(quote).join(", "), 600);
    const message = `${this.place} has no column ${missing.join(" or ")}. It has ${found}.`;
    throw new GroundsealError("invalid-input", message, hint);
  }

  requireNoProblems(hint = "Correct these rows and import the file again."): void {
    if (this.#problems.length === 0) return;
    const problems = this.#problems.toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0));
    const summary = `${this.path} has ${plural(problems.length, "problem")}. Nothing was imported.`;
    throw errorWithProblems("invalid-input", summary, problems, hint);
  }

  #noteColumns(row: Row): Row {
    this.#firstNames ??= row.cells.names;
    this.#missingColumns = this.#missingColumns.filter((column) => !row.cells.value(column));
    return row;
  }
}

/** A note about some rows, such as `2 blank rows were skipped (lines 4, 9).`, if there are any. */
export function noteOn(lines: readonly number[], thing: string, what: string): string[] {
  if (lines.length === 0) return [];
  const distinct = unique(lines);
  const shown = distinct.slice(0, 5).join(", ") + (distinct.length > 5 ? ", …" : "");
  const place = `${distinct.length === 1 ? "line" : "lines"} ${shown}`;
  return [`${plural(lines.length, thing)} ${what} (${place}).`];
}
