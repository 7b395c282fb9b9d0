import { plural } from "../system/text.ts";
import { Cells, columnKey, Header, type Entry } from "./cells.ts";
import { countFilled, findTableLayout } from "./table-layout.ts";
import { readRecords, type TableRecord } from "./table-records.ts";
import { readLineBatches, type TextFile } from "./text-file.ts";

/** Reads CSV and TSV. */
export async function* readTable(
  file: TextFile,
  columns: readonly string[],
): AsyncGenerator<Entry> {
  const layout = await findTableLayout(file, columns);
  if (!layout) return;
  const { path, onNote } = file;
  const { line } = layout.header;
  if (layout.rowsAbove > 0) {
    const message = `this line was taken as the header, and ${plural(layout.rowsAbove, "row")} above it skipped.`;
    onNote?.({ path, line, message });
  }
  const header = new Header(layout.header.cells.map((name) => name.trim()));
  for (const column of columns.filter((name) => isAmbiguous(header, name))) {
    const message = `two columns are named "${column}"; rename one`;
    yield { kind: "problem", line, message };
  }

  const neededWidth = Math.max(0, ...columns.map((column) => header.positionOf(column) + 1));
  const records = readRecords({ path, batches: readLineBatches(file) }, layout.dialect, line);
  for await (const record of records) {
    if (!isHeader(record, header)) yield toEntry(record, header, neededWidth);
  }
}

function isAmbiguous({ names }: Header, column: string): boolean {
  const exact = names.filter((name) => name === column).length;
  return exact !== 1 && names.filter((name) => columnKey(name) === columnKey(column)).length > 1;
}

/** Files that were joined end to end repeat their header. */
function isHeader({ cells }: TableRecord, { names }: Header): boolean {
  return cells.length === names.length && cells.every((cell, at) => cell.trim() === names[at]);
}

function toEntry(record: TableRecord, header: Header, neededWidth: number): Entry {
  const { line, cells, problem } = record;
  if (problem) return { kind: "problem", line, message: problem };
  if (countFilled(record) === 0) return { kind: "blank", line };

  const width = header.names.length;
  const overflows = cells.slice(width).some((cell) => cell.trim() !== "");
  if (overflows || cells.length < neededWidth) {
    const advice = overflows ? "; put quotes around a cell that holds the separator" : "";
    const message = `the header has ${width} cells and this row has ${cells.length}${advice}`;
    return { kind: "problem", line, message };
  }
  const values = cells.slice(0, width).map((text) => ({ kind: "text" as const, text }));
  return { kind: "row", line, cells: new Cells(header, values) };
}
