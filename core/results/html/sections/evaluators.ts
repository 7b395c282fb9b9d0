import type { Report } from "../../../../schemas/report.ts";
import { SCORE_LEGEND, scoreTable } from "../../../grading/suites/rule-generation/score-table.ts";
import type { Content } from "../markup.ts";
import { label, section, table } from "../parts.ts";

export function evaluators(report: Report): Content {
  const rows = scoreTable(report).flatMap(({ group, rows: members }) =>
    members.map(([name, ...cells]) => [name, group, ...cells]),
  );
  if (rows.length === 0) return undefined;
  const titles = ["Evaluator", "Group", ...report.variants.map(({ name }) => label(name))];
  return section("Evaluators", SCORE_LEGEND, table(titles, rows));
}
