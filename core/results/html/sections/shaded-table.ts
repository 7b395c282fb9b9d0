import { heatCell } from "../charts/heat-map.ts";
import { html, type Content, type Markup } from "../markup.ts";
import { grid, label } from "../parts.ts";

const MOST_LEVEL_HEADINGS = 5;

export interface ShadedRow {
  label: Content;
  rates: readonly (number | null)[];
}

/** A table and not a drawing, so that its figures can be searched, read aloud and split over pages. */
export function shadedTable(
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
