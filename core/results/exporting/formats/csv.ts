import type { ResultRow } from "../../../../schemas/export.ts";
import { answerOf, printable, unmet, type Summary } from "./format.ts";

type Cell = string | number | boolean | undefined;

/** Excel's cells hold 32,767 characters. */
export const CELL_LENGTH = 32_000;
/** Without it, Excel reads UTF-8 as the system's code page. */
export const BYTE_ORDER_MARK = "\uFEFF";

/** The apostrophe is among them, so that taking one off always gives the text back. */
const FORMULA = /^(['\t\n]|\s*[=+\-@＝＋－＠])/;
/** Text that a spreadsheet would rewrite: 007, 1e5, 1.10, 3-4, or more digits than it keeps. */
const REWRITTEN = /^(0\d+|\d{12,}|\d+(\.\d+)?e[+-]?\d+|\d+\.\d*0|\d+([-/:]\d+){1,2})$/i;

const COLUMNS: Record<string, (row: ResultRow, summary: Summary) => Cell> = {
  dataset: (_, { dataset }) => dataset,
  version: (_, { pin }) => pin?.version,
  provisional: (_, { provisional }) => provisional,
  environment: ({ run }) => run?.environment,
  case: ({ run }) => run?.case,
  heldBack: ({ heldBack }) => heldBack,
  variant: ({ variant }) => variant,
  family: ({ family }) => family,
  round: ({ run }) => run?.round,
  verdict: ({ verdict }) => verdict,
  outcome: ({ run }) => run?.outcome,
  answer: ({ run }) => run && answerOf(run.grades),
  reason: ({ run }) =>
    run &&
    unmet(run.grades)
      .flatMap(({ reason }) => reason ?? [])
      .join(" "),
  costUsd: ({ run }) => run?.costUsd,
  seconds: ({ run }) => run?.seconds,
  run: ({ run }) => run?.id,
  datasetHash: (_, { hash }) => hash,
  output: ({ run }) => run?.output,
  grades: ({ run }) =>
    run?.grades.map(({ criterion, outcome }) => `${criterion}: ${outcome}`).join("; "),
  isolation: ({ isolation }) => isolation,
};

export async function* csv(
  summary: Summary,
  rows: AsyncIterable<ResultRow>,
): AsyncGenerator<string> {
  yield `${BYTE_ORDER_MARK}${Object.keys(COLUMNS).join()}\r\n`;
  const columns = Object.values(COLUMNS);
  for await (const row of rows) {
    yield `${columns.map((column) => csvCell(column(row, summary))).join()}\r\n`;
  }
}

export function csvCell(cell: Cell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  const text = printable(cell, CELL_LENGTH);
  const guarded = FORMULA.test(text) || REWRITTEN.test(text) ? `'${text}` : text;
  return /[",;\s]/.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}
