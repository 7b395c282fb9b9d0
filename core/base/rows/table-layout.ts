import { extname } from "node:path";
import { countMatches } from "./cells.ts";
import { RecordParser, type Dialect, type TableRecord } from "./record-parser.ts";
import { readLines, type TextFile } from "./text-file.ts";

export interface TableLayout {
  dialect: Dialect;
  header: TableRecord;
}

interface Candidate extends TableLayout {
  score: number;
}

const SAMPLED_LINES = 2000;
const SAMPLED_RECORDS = 50;

/** Finds the separator and the header, which may stand below a title. Nothing for an empty file. */
export async function findTableLayout(
  file: TextFile,
  columns: readonly string[],
): Promise<TableLayout | undefined> {
  const lines = file.head.split("\n", SAMPLED_LINES);
  const declared = /^"?sep=(.)/i.exec(lines[0] ?? "")?.[1];
  if (declared) lines[0] = "";
  const usual = extname(file.path).toLowerCase() === ".csv" ? ",;\t|" : "\t,;|";
  const [best] = (declared ?? usual)
    .split("")
    .flatMap((separator) => tryLayout(lines, separator, columns) ?? [])
    .sort((a, b) => b.score - a.score);
  if (!best) return undefined;

  const { header, dialect } = best;
  const hasQuoting = dialect.separator !== "\t" || !(await isPlainTsv(file, header));
  const afterSeparators = lines[header.line - 1]?.split(dialect.separator).slice(1) ?? [];
  const isPadded = afterSeparators.length > 0 && afterSeparators.every((cell) => cell[0] === " ");
  return { header, dialect: { ...dialect, hasQuoting, isPadded } };
}

function tryLayout(
  lines: string[],
  separator: string,
  columns: readonly string[],
): Candidate | undefined {
  const dialect = { separator, hasQuoting: true, isPadded: false };
  const records = sampleRecords(lines, dialect);
  const matches = records.map(({ cells }) => countMatches(cells, columns));
  const most = Math.max(0, ...matches);
  const header = most > 0 ? records[matches.indexOf(most)] : headerByShape(records);
  if (!header) return undefined;
  const width = header.cells.length;
  const alike = records.filter(({ cells }) => cells.length === width).length;
  return { dialect, header, score: 2 * most + (width > 1 ? alike / records.length : 0) };
}

function sampleRecords(lines: string[], dialect: Dialect): TableRecord[] {
  const parser = new RecordParser(dialect);
  const records: TableRecord[] = [];
  for (const [index, text] of lines.entries()) {
    const record = parser.take(text, index + 1);
    if (record && countFilled(record) > 0) records.push(record);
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

function isQuoted(cell: string): boolean {
  const isWrapped = cell.length > 1 && cell.startsWith('"') && cell.endsWith('"');
  return isWrapped && !cell.slice(1, -1).replaceAll('""', "").includes('"');
}
