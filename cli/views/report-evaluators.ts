import { SCORE_LEGEND, scoreTable } from "../../core/grading/suites/rule-generation/score-table.ts";
import type { Report } from "../../schemas/report.ts";
import { lines, oneLine, table } from "../layout.ts";

export function showEvaluators(report: Report): string | undefined {
  const rows = scoreTable(report).flatMap(({ group, rows: members }) => [
    [group],
    ...members.map(([name = "", ...cells]) => [`  ${name}`, ...cells]),
  ]);
  if (rows.length === 0) return undefined;
  const titles = ["Evaluator", ...report.variants.map(({ name }) => oneLine(name))];
  return lines(table([titles, ...rows]), SCORE_LEGEND);
}
