import type { Report, Split } from "../../../../schemas/report.ts";
import { groupBy, plural } from "../../../base/values.ts";
import { columnName } from "../../scores/figures.ts";
import { largestSplits } from "../../scores/splits.ts";
import { SPLIT_TITLES, heatRows, heatCell } from "../charts/heat-map.ts";
import type { PageContent } from "../content.ts";
import { html, type Content, type Markup } from "../markup.ts";
import { label, section, grid } from "../parts.ts";

const MOST_LEVEL_HEADINGS = 5;

export function heatMap({ report: { variants }, cases, isPublic }: PageContent): Content {
  if (variants.length === 0) return undefined;
  const hashes = variants.map(({ hash }) => hash);
  const rows = heatRows(cases, hashes, { namesCases: !isPublic });
  const columns = variants.map((variant) => ({ name: columnName(variant) }));
  return section(
    "Case by case",
    "The percentage of runs that passed, hardest case first. Stronger shading means more failures, and a dash that no run was scored. A row of several cases, in italics, shows their mean.",
    shadedTable(
      "Case",
      columns,
      rows.map((row) => ({
        ...row,
        label: row.isGroup ? html`<i>${row.label}</i>` : label(row.label),
      })),
    ),
  );
}

export function splits(report: Report): Content {
  const ranked = report.variants.filter(({ rank }) => rank !== null);
  const rowOf = ({ value, cases, variants }: Split): ShadedRow => ({
    label: html`${label(value)} <span class="aside">(${plural(cases, "case")})</span>`,
    rates: ranked.map(({ hash }) => variants.find((one) => one.hash === hash)?.passRate ?? null),
  });
  const tables = [...groupBy(report.splits, ({ by }) => by)].map(([by, parts]) => {
    const shown = largestSplits(parts);
    const corner =
      shown.length === parts.length
        ? SPLIT_TITLES[by]
        : `${SPLIT_TITLES[by]}: the ${shown.length} largest of ${parts.length}`;
    return shadedTable(corner, ranked, shown.map(rowOf));
  });
  if (ranked.length === 0 || tables.length === 0) return undefined;
  return section(
    "Strengths and weaknesses",
    "Pass rates in percent. Stronger shading means more failures. A row with few cases is a hint, not a finding.",
    tables,
  );
}

interface ShadedRow {
  label: Content;
  rates: readonly (number | null)[];
}

/** A table and not a drawing, so that its figures can be searched, read aloud and split over pages. */
function shadedTable(
  corner: string,
  variants: readonly { name: string }[],
  rows: readonly ShadedRow[],
): Markup {
  const lean = variants.length > MOST_LEVEL_HEADINGS ? "upright" : "";
  const names = variants.map(({ name }) => html`<span class="${lean}">${label(name)}</span>`);
  const body = rows.map((row) => ({ heading: row.label, cells: row.rates.map(cell) }));
  return grid([corner, ...names], body, "heat");
}

function cell(rate: number | null): Markup {
  if (rate === null) return html`<td>–</td>`;
  const { percent, shade } = heatCell(rate);
  return html`<td class="shade-${shade}">${percent}</td>`;
}
