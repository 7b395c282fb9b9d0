import { heatRows } from "../charts/heat-map.ts";
import type { PageContent } from "../content.ts";
import type { Content } from "../markup.ts";
import { label, section } from "../parts.ts";
import { shadedTable } from "./shaded-table.ts";

export function heatMap({ report: { variants }, cases, isPublic }: PageContent): Content {
  if (variants.length === 0) return undefined;
  const hashes = variants.map(({ hash }) => hash);
  const rows = heatRows(cases, hashes, { namesCases: !isPublic });
  const columns = variants.map(({ name, complete }) => ({
    name: complete ? name : `(incomplete) ${name}`,
  }));
  return section(
    "Case by case",
    "The percentage of runs that passed, hardest case first. Stronger shading means more failures, and a dash that no run was scored. A row of several cases shows their mean.",
    shadedTable(
      "Case",
      columns,
      rows.map((row) => ({ ...row, label: label(row.label) })),
    ),
  );
}
