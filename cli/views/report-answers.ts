import { ANSWER_NOTE, ANSWER_TITLES, answerFigures } from "../../core/results/reports.ts";
import type { Report } from "../../schemas/report.ts";
import { lines, oneLine, table } from "../layout.ts";

export function showAnswers({ answers = [] }: Report): string | undefined {
  if (answers.length === 0) return undefined;
  const rows = answers.map((row) =>
    [row.environment, row.name, ...answerFigures(row)].map((cell) => oneLine(cell)),
  );
  return lines(
    table([ANSWER_TITLES, ...rows], [2, 3, 4, 5, 6, 7]),
    answers.some(({ abstained }) => abstained > 0) && ANSWER_NOTE,
  );
}
