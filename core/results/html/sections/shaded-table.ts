import { html, type Content, type Markup } from "../markup.ts";
import { grid, label } from "../parts.ts";

const SHADES = 5;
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
  // Rounding must not hide the last few failures, or the first few passes.
  const shown =
    rate > 0 && rate < 1 ? Math.min(99, Math.max(1, Math.round(rate * 100))) : rate * 100;
  return html`<td class="shade-${Math.ceil((1 - rate) * SHADES)}">${shown}</td>`;
}
