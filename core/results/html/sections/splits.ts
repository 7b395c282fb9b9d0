import type { Report, Split } from "../../../../schemas/report.ts";
import { groupBy } from "../../../base/system/collections.ts";
import { plural } from "../../../base/system/text.ts";
import { largestSplits } from "../../scores/splits.ts";
import { SPLIT_TITLES } from "../charts/heat-map.ts";
import { html, type Content } from "../markup.ts";
import { label, section } from "../parts.ts";
import { shadedTable, type ShadedRow } from "./shaded-table.ts";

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
