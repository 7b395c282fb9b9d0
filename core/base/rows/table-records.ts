import type { Options } from "csv-parse/sync";
import { sum } from "../system/collections.ts";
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

/** Text is parsed in pieces of about this length, since many readers want only the first rows. */
const PIECE_LENGTH = 2 ** 12;

const BEFORE_QUOTE = /[^\S \n](?= *")/g;

const PARSING = {
  ltrim: true,
  record_delimiter: "\n",
  relax_column_count: true,
  relax_quotes: true,
  // A quote that is never closed is the only error left. It shows as lines that no record took.
  skip_records_with_error: true,
} satisfies Options;

/** The records of a table from `firstLine` on, each of which may span several lines. */
export async function* readRecords(
  { path, batches }: TableLines,
  dialect: Dialect,
  firstLine = 1,
): AsyncGenerator<TableRecord> {
  const { parse } = await import("csv-parse/sync");
  const { separator: delimiter, hasQuoting } = dialect;
  /** The lines from `line` on, which no record has taken yet. */
  let waiting: string[] = [];
  let line = firstLine;

  function takeRecords(): TableRecord[] {
    const lines = waiting;
    waiting = [];
    // Lines without quotes need only be split, which is faster.
    if (!hasQuoting || !lines.some((text) => text.includes('"'))) {
      return lines.map((text) => ({ line: line++, cells: plainCells(text, dialect) }));
    }
    const start = line;
    // Only spaces may stand before an opening quote, but `ltrim` would pass over any white space.
    const masked = lines.join("\n").replace(BEFORE_QUOTE, (it) => (it === delimiter ? it : "_"));
    const records = parse(`${masked}\n`, { ...PARSING, delimiter }).map((parsed) => {
      const first = line++;
      const text = lines[first - start] ?? "";
      if (!text.includes('"')) return { line: first, cells: plainCells(text, dialect) };
      line += sum(parsed.map((cell) => occurrences(cell, "\n")));
      const typed = lines.slice(first - start, line - start).join("\n");
      return { line: first, ...cellsOf(parsed, typed, dialect) };
    });
    waiting = lines.slice(line - start);
    return records;
  }

  let [toSkip, length, enough] = [firstLine - 1, 0, PIECE_LENGTH];
  for await (const batch of batches) {
    for (const text of batch) {
      if (toSkip-- > 0) continue;
      waiting.push(text);
      length += text.length + 1;
      if (length <= enough) continue;
      for (const record of takeRecords()) yield record;
      length = sum(waiting.map((rest) => rest.length + 1));
      if (length > MAX_ROW_LENGTH) throw rowTooLarge(path, line);
      // An unfinished record waits until it has doubled, so that it is not parsed over and over.
      enough = Math.min(2 * length + PIECE_LENGTH, MAX_ROW_LENGTH);
    }
  }
  yield* takeRecords();
  if (waiting.length > 0) {
    yield { line, cells: [], problem: "a quote opens in this row and is never closed" };
  }
}

function plainCells(text: string, { separator, isPadded }: Dialect): string[] {
  const cells = text.split(separator);
  return isPadded ? cells.map((cell) => cell.trim()) : cells;
}

/**
 * csv-parse allows spaces around quotes only by trimming every cell, and it mangles a cell that is
 * partly quoted. So it tells where each cell ends, and the text is taken from what was typed.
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
      return typed.trim().slice(1, -1).replaceAll('""', '"');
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
