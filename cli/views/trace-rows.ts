import { plural } from "../../core/base/values.ts";
import type { TraceRows } from "../../core/results/traces.ts";
import { lines, oneLine, paragraphs, table } from "../layout.ts";
import { harmless, type Terminal } from "../terminal.ts";

const CELL_LENGTH = 120;

export function showRows({ columns, rows, truncated }: TraceRows): string {
  const cells = rows.map((row) => columns.map((name) => String(row[name] ?? "NULL")));
  const numeric = columns.flatMap((name, at) =>
    rows.some((row) => typeof row[name] === "number") ? [at] : [],
  );
  const count = plural(rows.length, "row");
  return paragraphs(
    table([columns, ...cells.map((row) => row.map((cell) => oneLine(cell, CELL_LENGTH)))], numeric),
    lines(
      truncated ? `The first ${count}. There are more: raise --max-rows, or select less.` : count,
      cells.flat().some((cell) => cell.length > CELL_LENGTH) &&
        "Long values are cut here, and whole with --json.",
    ),
  );
}

export function warnOn(terminal: Terminal): (message: string) => void {
  return (message) => terminal.say(harmless(`Warning: ${message}`));
}
