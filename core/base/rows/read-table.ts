import { Cells, columnKey, Header } from "./cells.ts";
import { MAX_ROW_LENGTH, rowTooLarge } from "./limits.ts";
import { RecordParser, type TableRecord } from "./record-parser.ts";
import type { Entry } from "./row.ts";
import { countFilled, findTableLayout } from "./table-layout.ts";
import { readLines, type TextFile } from "./text-file.ts";

/** Reads CSV and TSV. */
export async function* readTable(
  file: TextFile,
  columns: readonly string[],
): AsyncGenerator<Entry> {
  const layout = await findTableLayout(file, columns);
  if (!layout) return;
  const header = new Header(layout.header.cells.map((name) => name.trim()));
  for (const column of columns.filter((name) => isAmbiguous(header, name))) {
    const message = `two columns are named "${column}"; rename one`;
    yield { kind: "problem", line: layout.header.line, message };
  }

  const neededWidth = Math.max(0, ...columns.map((column) => header.positionOf(column) + 1));
  const parser = new RecordParser(layout.dialect);
  for await (const [text, line] of readLines(file)) {
    if (line < layout.header.line) continue;
    const record = parser.take(text, line);
    if (record && !isHeader(record, header)) yield toEntry(record, header, neededWidth);
    const open = parser.unfinished;
    if (open && open.length > MAX_ROW_LENGTH) throw rowTooLarge(file.path, open.line);
  }
  if (parser.unfinished) {
    const message = "a quote opens in this row and is never closed";
    yield { kind: "problem", line: parser.unfinished.line, message };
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
