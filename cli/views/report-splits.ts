import { groupBy } from "../../core/base/values.ts";
import type { Report, Split, SplitKind, SplitResult } from "../../schemas/report.ts";
import { oneLine, paragraphs, percent, table } from "../layout.ts";

const TITLES: Record<SplitKind, string> = {
  environment: "Environment",
  type: "Type",
  tier: "Tier",
  defectClass: "Defect class",
  layer: "Layer",
};

/** A table for each kind of split. As in the leaderboard, an unranked variant shows no rate. */
export function showSplits({ splits, variants }: Report): string {
  const ranked = new Set(variants.filter(({ rank }) => rank !== null).map(({ hash }) => hash));
  if (ranked.size === 0) return "There are no splits until a variant is complete.";
  const rowsOf = ({ value, variants: results }: Split): (string | number)[][] =>
    results
      .filter(({ hash }) => ranked.has(hash))
      .map((result, at) => [at === 0 ? oneLine(value, 40) : "", ...cellsOf(result)]);
  const tables = [...groupBy(splits, ({ by }) => by)].map(([by, group]) => {
    const titles = [TITLES[by], "Variant", "Cases", "Pass rate", "95% interval", "Answer only"];
    return table([titles, ...group.flatMap(rowsOf)], [3, 4, 5]);
  });
  return paragraphs(...tables);
}

function cellsOf({
  name,
  cases,
  passRate,
  interval,
  answerOnlyRate,
}: SplitResult): (string | number)[] {
  return [
    oneLine(name),
    cases,
    passRate === null ? "-" : percent(passRate),
    passRate === null ? "-" : interval.map(percent).join(" to "),
    answerOnlyRate === null ? "-" : percent(answerOnlyRate),
  ];
}
