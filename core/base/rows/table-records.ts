import { pipeline } from "node:stream";
import type { Options } from "csv-parse";
import { MAX_ROW_LENGTH, rowTooLarge } from "./limits.ts";

export interface Dialect {
  separator: string;
  /** False for plain TSV, where a quote is a character like any other. */
  hasQuoting: boolean;
  /** Spaces around the separators are layout, not data. */
  isPadded: boolean;
}

export interface TableRecord {
  line: number;
  cells: string[];
  problem?: string;
}

export interface TableLines {
  path: string;
  batches: AsyncIterable<string[]> | Iterable<string[]>;
}

const PARSING = {
  ltrim: true,
  record_delimiter: "\n",
  relax_column_count: true,
  relax_quotes: true,
  // A quote that is never closed is the only error left. It shows as lines that no record took.
  skip_records_with_error: true,
} satisfies Options;

/** The records of a table from `firstLine` on, each of which may span several lines. */
export function readRecords(
  lines: TableLines,
  dialect: Dialect,
  firstLine = 1,
): AsyncGenerator<TableRecord> {
  return (dialect.hasQuoting ? parseRecords : splitRecords)(lines, dialect, firstLine);
}

async function* splitRecords(
  { batches }: TableLines,
  { separator, isPadded }: Dialect,
  firstLine: number,
): AsyncGenerator<TableRecord> {
  let line = 0;
  for await (const batch of batches) {
    for (const text of batch) {
      if (++line < firstLine) continue;
      yield { line, cells: text.split(separator).map((cell) => (isPadded ? cell.trim() : cell)) };
    }
  }
}

async function* parseRecords(
  { path, batches }: TableLines,
  dialect: Dialect,
  firstLine: number,
): AsyncGenerator<TableRecord> {
  const { parse } = await import("csv-parse");
  /** The text that the parser has got, and has made no record of yet. It starts on `line`. */
  let waiting = "";
  let line = firstLine;

  async function* text(): AsyncGenerator<string> {
    let toSkip = firstLine - 1;
    for await (const batch of batches) {
      const piece = [...batch.slice(toSkip), ""].join("\n");
      toSkip = Math.max(0, toSkip - batch.length);
      if (waiting.length > MAX_ROW_LENGTH) throw rowTooLarge(path, line);
      waiting += piece;
      yield piece;
    }
  }

  const parser = parse({ ...PARSING, delimiter: dialect.separator });
  // A failure of either stream is thrown by the iteration.
  const records: AsyncIterable<string[]> = pipeline(text, parser, () => undefined);
  for await (const parsed of records) {
    const lineCount = parsed.reduce((count, cell) => count + occurrences(cell, "\n"), 1);
    let end = -1;
    for (let left = lineCount; left > 0; left--) end = waiting.indexOf("\n", end + 1);
    yield { line, ...cellsOf(parsed, waiting.slice(0, end), dialect) };
    waiting = waiting.slice(end + 1);
    line += lineCount;
  }
  if (waiting !== "") {
    yield { line, cells: [], problem: "a quote opens in this row and is never closed" };
  }
}

/**
 * csv-parse allows spaces around quotes only by trimming every cell, and it mangles a cell that is
 * partly quoted. So a cell that is not wholly in quotes is taken as it was typed.
 */
function cellsOf(
  parsed: string[],
  typedRecord: string,
  { separator, isPadded }: Dialect,
): Omit<TableRecord, "line"> {
  const pieces = typedRecord.split(separator);
  let problem: string | undefined;
  let next = 0;
  const cells = parsed.map((cell) => {
    const start = next;
    next += 1 + occurrences(cell, separator);
    const isSplit = next > start + 1;
    const typed = isSplit ? pieces.slice(start, next).join(separator) : (pieces[start] ?? "");
    if (/^ *"/.test(typed) && isQuoted(typed.trim()))
      return typed.endsWith('"') ? cell : cell.trimEnd().slice(1, -1);
    if (isSplit || typed.includes("\n"))
      problem = 'text follows a closing quote; write a quote inside a cell as ""';
    return isPadded ? typed.trim() : typed;
  });
  return { cells, problem };
}

/** Whether a cell is in quotes as a spreadsheet would write them. */
export function isQuoted(cell: string): boolean {
  const isWrapped = cell.length > 1 && cell.startsWith('"') && cell.endsWith('"');
  return isWrapped && !cell.slice(1, -1).replaceAll('""', "").includes('"');
}

function occurrences(text: string, character: string): number {
  return text.includes(character) ? text.split(character).length - 1 : 0;
}
