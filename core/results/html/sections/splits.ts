import type { Report, Split, SplitKind } from "../../../../schemas/report.ts";
import { groupBy } from "../../../system/collections.ts";
import { plural } from "../../../system/text.ts";
import { html, type Content } from "../markup.ts";
import { label, section } from "../parts.ts";
import { shadedTable, type ShadedRow } from "./shaded-table.ts";

const MOST_ROWS = 20;
const TITLES: Record<SplitKind, string> = {
  environment: "Environment",
  type: "Case type",
  tier: "Tier",
  defectClass: "Defect class",
  layer: "Layer",
};

export function splits(report: Report): Content {
  const ranked = report.variants.filter(({ rank }) => rank !== null);
  const rowOf = ({ value, cases, variants }: Split): ShadedRow => ({
    label: html`${label(value)} <span class="aside">(${plural(cases, "case")})</span>`,
    rates: ranked.map(({ hash }) => variants.find((one) => one.hash === hash)?.passRate ?? null),
  });
  const tables = [...groupBy(report.splits, ({ by }) => by)].map(([by, parts]) => {
    const shown = parts.length > MOST_ROWS ? largest(parts) : parts;
    const corner =
      shown === parts ? TITLES[by] : `${TITLES[by]}: the ${MOST_ROWS} largest of ${parts.length}`;
    return shadedTable(corner, ranked, shown.map(rowOf));
  });
  if (ranked.length === 0 || tables.length === 0) return undefined;
  return section(
    "Strengths and weaknesses",
    "Pass rates in percent. Stronger shading means more failures. A row with few cases is a hint, not a finding.",
    tables,
  );
}

function largest(parts: readonly Split[]): Split[] {
  return parts.toSorted((left, right) => right.cases - left.cases).slice(0, MOST_ROWS);
}
