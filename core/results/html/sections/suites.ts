import { suiteTables } from "../../../grading/suites/index.ts";
import type { PageContent } from "../content.ts";
import type { Content } from "../markup.ts";
import { label, section, table } from "../parts.ts";

/** The suites' own tables. Where rows are grouped, the group is the second column. */
export function suites({ report, isPublic }: Pick<PageContent, "report" | "isPublic">): Content {
  return suiteTables(report, isPublic).map(({ title, explanation, columns, rows }) => {
    const isGrouped = rows.some(({ group }) => group !== undefined);
    const shown = (cells: string[], group = ""): string[] =>
      (isGrouped ? cells.toSpliced(1, 0, group) : cells).map(label);
    const body = rows.map(({ cells, group }) => shown(cells, group));
    return section(title, explanation, table(shown(columns, "Group"), body));
  });
}
