import { dollars, plural } from "../../core/base/values.ts";
import type { Report, Spend, Usage, VariantResult } from "../../schemas/report.ts";
import { lines, oneLine, table } from "../layout.ts";

type Format = (amount: number) => string;

/** Left out when nothing is known and no projection was asked for. */
export function showCost({ variants, volume, judgeSpend }: Report): string {
  const ranked = variants.filter(({ rank }) => rank !== null);
  const isKnown = ranked.some(({ cost, time }) => cost.total !== null || time.total !== null);
  return lines(
    ranked.length > 0 && (isKnown || volume !== null) && costTable(ranked, volume),
    ranked.some(({ goodValue }) => goodValue) &&
      "Good value: cost at or below the median, and pass rate at or above it.",
    spentApart("the judge", judgeSpend, "call"),
    ...variants.map(({ name, faultSpend }) =>
      spentApart(`faults of ${oneLine(name)}`, faultSpend, "run"),
    ),
  );
}

function costTable(variants: readonly VariantResult[], volume: number | null): string {
  const projections =
    volume === null ? [] : ["Cost", "Time"].map((it) => `${it} of ${plural(volume, "run")}`);
  const figures = ["Cost a run", "Cost a pass", "Time a run", "Time a pass", ...projections];
  const rows = variants.map(({ name, cost, time, projected, goodValue }) => [
    oneLine(name),
    ...perRunAndPass(cost, dollars),
    ...perRunAndPass(time, duration),
    ...(projected ? [ifKnown(projected.usd, dollars), ifKnown(projected.seconds, duration)] : []),
    goodValue ? "good value" : "",
  ]);
  return table(
    [["Variant", ...figures, ""], ...rows],
    figures.map((_, at) => at + 1),
  );
}

function perRunAndPass({ perRun, perPass }: Usage, format: Format): string[] {
  const neverPassed = perRun !== null && perPass === null;
  return [ifKnown(perRun, format), neverPassed ? "no pass" : ifKnown(perPass, format)];
}

function ifKnown(amount: number | null, format: Format): string {
  return amount === null ? "unknown" : format(amount);
}

function duration(seconds: number): string {
  if (seconds >= 3600) return `${(seconds / 3600).toFixed(1)} h`;
  return seconds >= 60 ? `${(seconds / 60).toFixed(1)} min` : `${seconds.toFixed(2)} s`;
}

function spentApart(purpose: string, { usd, unpriced }: Spend, noun: string): string | false {
  const parts = [
    usd > 0 && dollars(usd),
    unpriced > 0 && `${plural(unpriced, noun)} at an unknown cost`,
  ].filter(Boolean);
  return parts.length > 0 && `Spent apart on ${purpose}: ${parts.join(" and ")}.`;
}
