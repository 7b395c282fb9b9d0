import { groupBy } from "../../core/base/values.ts";
import type { SuiteTable } from "../../core/grading/grades.ts";
import { lines, oneLine, table } from "../layout.ts";

const WIDEST_CELL = 60;

/** The first table follows the leaderboard, and is explained. Those after it have only a title. */
export function showSuiteTable(shown: SuiteTable, position: number): string {
  const { title, explanation, columns, rows, numbersFrom = columns.length } = shown;
  const fitted = (cells: string[]): string[] => cells.map((cell) => oneLine(cell, WIDEST_CELL));
  const body = [...groupBy(rows, ({ group }) => group)].flatMap(([group, members]) => {
    const cells = members.map((row) => fitted(row.cells));
    if (group === undefined) return cells;
    return [[group], ...cells.map(([name = "", ...rest]) => [`  ${name}`, ...rest])];
  });
  const text = table([fitted(columns), ...body], [...columns.keys()].slice(numbersFrom));
  return position === 0 ? lines(text, explanation) : lines(title, text);
}
