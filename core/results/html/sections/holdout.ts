import { EXPLANATION, holdoutTables } from "../../../grading/suites/holdout/table.ts";
import type { PageContent } from "../content.ts";
import type { Content, Markup } from "../markup.ts";
import { label, section, table } from "../parts.ts";

export function holdout({ report, isPublic }: PageContent): Content {
  if (!report.holdout) return undefined;
  const cases = isPublic ? [] : report.holdout.cases;
  const { figures, byClass } = holdoutTables({ ...report.holdout, cases });
  return [
    section("Beside the experts' rules", EXPLANATION, tableOf(figures)),
    section("Hits by class", "Each class counts as its heading says.", tableOf(byClass)),
  ];
}

function tableOf(rows: string[][]): Markup {
  const [titles = [], ...body] = rows.map((row) => row.map(label));
  return table(titles, body);
}
