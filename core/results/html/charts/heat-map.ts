import type { SplitKind } from "../../../../schemas/report.ts";
import { groupBy, mean, plural } from "../../../base/values.ts";

export interface Score {
  passed: number;
  scored: number;
}

export interface HeatCase {
  case: string;
  isHeldBack: boolean;
  byVariant: ReadonlyMap<string, Score>;
}

export interface HeatRow {
  label: string;
  /** Set if the label describes cases, and is no id. */
  isGroup?: true;
  /** For each variant, its pass rate on the row's cases. Null where no run was scored. */
  rates: (number | null)[];
}

const MOST_ROWS = 48;
const BANDS = 18;
const SHADES = 5;
const ORDINAL_ENDINGS: Partial<Record<Intl.LDMLPluralRule, string>> = {
  one: "st",
  two: "nd",
  few: "rd",
};

/** Hardest first. Past `MOST_ROWS`, the easier cases share rows. Held-back cases always share one. */
export function heatRows(
  cases: readonly HeatCase[],
  variants: readonly string[],
  { namesCases }: { namesCases: boolean },
): HeatRow[] {
  const shown = hardestFirst(cases, variants);
  const alone = shown.length <= MOST_ROWS ? shown.length : MOST_ROWS - BANDS;
  const bandSize = Math.ceil((shown.length - alone) / BANDS);
  const row = (label: string, members: readonly HeatCase[]): HeatRow => ({
    label,
    rates: variants.map((variant) => meanRate(members, [variant])),
  });

  const group = (label: string, members: readonly HeatCase[]): HeatRow => ({
    ...row(label, members),
    isGroup: true,
  });

  const rows = shown
    .slice(0, alone)
    .map((one, index) => row(namesCases ? one.case : placeAmongHardest(index + 1), [one]));
  for (let start = alone; start < shown.length; start += bandSize) {
    const band = shown.slice(start, start + bandSize);
    rows.push(group(`The next ${plural(band.length, "case")}`, band));
  }
  const heldBack = cases.filter(({ isHeldBack }) => isHeldBack);
  return heldBack.length === 0 ? rows : [...rows, group(`${heldBack.length} held back`, heldBack)];
}

/** A number alone would be read as the id of a numbered case. */
function placeAmongHardest(place: number): string {
  const kind = new Intl.PluralRules("en", { type: "ordinal" }).select(place);
  return place === 1 ? "Hardest" : `${place}${ORDINAL_ENDINGS[kind] ?? "th"} hardest`;
}

/** Those that are not held back. Cases without a scored run come last. */
export function hardestFirst<Case extends HeatCase>(
  cases: readonly Case[],
  variants: readonly string[],
  rates = cases.map((one) => meanRate([one], variants)),
): Case[] {
  // Far fewer rates than cases have to be sorted.
  const groups = [...groupBy(cases.keys(), (at) => rates[at] ?? 2)];
  const ordered: Case[] = [];
  for (const [, places] of groups.sort(([left], [right]) => left - right))
    for (const at of places) if (cases[at] && !cases[at].isHeldBack) ordered.push(cases[at]);
  return ordered;
}

export function meanRate(cases: readonly HeatCase[], variants: readonly string[]): number | null {
  const rates: number[] = [];
  for (const { byVariant } of cases) {
    for (const variant of variants) {
      const score = byVariant.get(variant);
      if (score && score.scored > 0) rates.push(score.passed / score.scored);
    }
  }
  return rates.length === 0 ? null : mean(rates);
}

/** The shade runs from 0, for no failure, to `SHADES`. */
export function heatCell(rate: number): { percent: number; shade: number } {
  // Rounding must not hide the last few failures, or the first few passes.
  const percent =
    rate > 0 && rate < 1 ? Math.min(99, Math.max(1, Math.round(rate * 100))) : rate * 100;
  return { percent, shade: Math.ceil((1 - rate) * SHADES) };
}

export const SPLIT_TITLES: Record<SplitKind, string> = {
  environment: "Environment",
  type: "Case type",
  tier: "Tier",
  defectClass: "Defect class",
  layer: "Layer",
};
