import { extname } from "node:path";
import { countMatches } from "./cells.ts";
import { isQuoted, readRecords, type Dialect, type TableRecord } from "./table-records.ts";
import { readLines, type TextFile } from "./text-file.ts";

export interface FoundHeader {
  header: TableRecord;
  /** How many rows that are not blank stand above the header. */
  rowsAbove: number;
}

export interface TableLayout extends FoundHeader {
  dialect: Dialect;
}

interface Candidate extends TableLayout {
  score: number;
}

const SAMPLED_LINES = 2000;
export const SAMPLED_RECORDS = 50;

/** Finds the separator and the header, which may stand below a title. Nothing for an empty file. */
export async function findTableLayout(
  file: TextFile,
  columns: readonly string[],
): Promise<TableLayout | undefined> {
  const lines = file.head.split("\n", SAMPLED_LINES);
  const declared = /^"?sep=(.)/i.exec(lines[0] ?? "")?.[1];
  if (declared) lines[0] = "";
  const usual = extname(file.path).toLowerCase() === ".csv" ? ",;\t|" : "\t,;|";
  const candidates: Candidate[] = [];
  for (const separator of (declared ?? usual).split("")) {
    const dialect = { separator, hasQuoting: true, isPadded: false };
    const candidate = tryLayout(await sampleRecords(file.path, lines, dialect), dialect, columns);
    if (candidate) candidates.push(candidate);
  }
  const [best] = candidates.sort((a, b) => b.score - a.score);
  if (!best) return undefined;

  const { header, dialect, rowsAbove } = best;
  const hasQuoting = dialect.separator !== "\t" || !(await isPlainTsv(file, header));
  const afterSeparators = lines[header.line - 1]?.split(dialect.separator).slice(1) ?? [];
  const isPadded = afterSeparators.length > 0 && afterSeparators.every((cell) => cell[0] === " ");
  return { header, rowsAbove, dialect: { ...dialect, hasQuoting, isPadded } };
}

function tryLayout(
  records: TableRecord[],
  dialect: Dialect,
  columns: readonly string[],
): Candidate | undefined {
  const found = findHeader(records, columns);
  if (!found) return undefined;
  const width = found.header.cells.length;
  const alike = records.filter(({ cells }) => cells.length === width).length;
  const matches = countMatches(found.header.cells, columns);
  return { ...found, dialect, score: 2 * matches + (width > 1 ? alike / records.length : 0) };
}

/** Among a table's first records that are not blank, the one with the most of the columns. */
export function findHeader(
  records: TableRecord[],
  columns: readonly string[],
): FoundHeader | undefined {
  const matches = records.map(({ cells }) => countMatches(cells, columns));
  const most = Math.max(0, ...matches);
  const header = most > 0 ? records[matches.indexOf(most)] : headerByShape(records);
  return header && { header, rowsAbove: records.indexOf(header) };
}

async function sampleRecords(
  path: string,
  lines: string[],
  dialect: Dialect,
): Promise<TableRecord[]> {
  const records: TableRecord[] = [];
  for await (const record of readRecords({ path, batches: [lines] }, dialect)) {
    if (countFilled(record) > 0) records.push(record);
    if (records.length === SAMPLED_RECORDS) break;
  }
  return records;
}

/** With no known name to go by: the first record as wide as most, and more than half filled. */
function headerByShape(records: TableRecord[]): TableRecord | undefined {
  const widths = records.map(({ cells }) => cells.length);
  const frequency = (width: number): number => widths.filter((other) => other === width).length;
  const [usual = 0] = widths.toSorted((a, b) => frequency(b) - frequency(a) || b - a);
  const fullest = Math.max(0, ...records.map(countFilled));
  return (
    records.find((record) => record.cells.length >= usual && countFilled(record) > fullest / 2) ??
    records[0]
  );
}

export function countFilled({ cells }: TableRecord): number {
  return cells.filter((cell) => /\S/.test(cell)).length;
}

/** Plain TSV has a whole row on every line, and quotes where no spreadsheet would put them. */
async function isPlainTsv(file: TextFile, header: TableRecord): Promise<boolean> {
  let hasBareQuote = false;
  for await (const [text, line] of readLines(file)) {
    if (line <= header.line || !/\S/.test(text)) continue;
    const cells = text.split("\t");
    if (cells.length !== header.cells.length) return false;
    hasBareQuote ||= cells.some((cell) => cell.includes('"') && !isQuoted(cell.trim()));
  }
  return hasBareQuote;
}
