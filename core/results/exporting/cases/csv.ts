import type { CaseLine } from "../../../../schemas/export.ts";
import { GroundsealError } from "../../../base/errors.ts";
import { plural, quote } from "../../../base/values.ts";
import { BYTE_ORDER_MARK, CELL_LENGTH, csvCell } from "../formats/csv.ts";
import { printable } from "../formats/format.ts";
import { cellOf, type Column } from "./columns.ts";

export function* casesCsv(
  lines: readonly CaseLine[],
  columns: readonly Column[],
): Generator<string> {
  yield `${BYTE_ORDER_MARK}${columns.join()}\r\n`;
  for (const line of lines) {
    yield `${columns.map((column) => csvCell(cellOf(line, column))).join()}\r\n`;
  }
}

/** Refuses a text that would be cut, and says which cases a cell holds only in another spelling. */
export function checkCells(lines: readonly CaseLine[], columns: readonly Column[]): string[] {
  const respelled = lines.filter(
    (line) => columns.filter((it) => isRespelled(line, it)).length > 0,
  );
  const [first] = respelled;
  if (!first) return [];
  return [
    `Control characters are spelled out, or CRLF is made LF, in ${plural(respelled.length, "case")}, such as ${quote(first.id)}. JSON Lines and Parquet keep them.`,
  ];
}

function isRespelled(line: CaseLine, column: Column): boolean {
  const cell = cellOf(line, column);
  if (typeof cell !== "string") return false;
  const shown = printable(cell, Infinity);
  if (Math.max(cell.length, shown.length) <= CELL_LENGTH) return shown !== cell;
  throw new GroundsealError(
    "too-large",
    `The ${column} of the case ${quote(line.id)} is over ${plural(CELL_LENGTH, "character")}, and a spreadsheet would cut it.`,
    "Use --format jsonl or --format parquet.",
  );
}
