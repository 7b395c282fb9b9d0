import type { Report } from "../../../../schemas/report.ts";
import { unique } from "../../../base/system/collections.ts";
import type { Content } from "../markup.ts";
import { label, section, table } from "../parts.ts";

export function metrics({ variants }: Report): Content {
  const ranked = variants.filter(({ rank }) => rank !== null);
  const means = ranked.map((variant) => new Map(Object.entries(variant.metrics)));
  const measures = unique(means.flatMap((own) => [...own.keys()]));
  if (measures.length === 0) return undefined;
  const cell = (variant: number, measure: string): string =>
    means[variant]?.get(measure)?.toFixed(3) ?? "–";
  const names = ranked.map(({ name }) => label(name));
  // The longer list runs down the page, where there is room.
  const body =
    measures.length > names.length
      ? table(
          ["Measure", ...names],
          measures.map((measure) => [
            label(measure),
            ...names.map((_, index) => cell(index, measure)),
          ]),
        )
      : table(
          ["Variant", ...measures.map(label)],
          names.map((name, index) => [name, ...measures.map((measure) => cell(index, measure))]),
        );
  return section(
    "Other measures",
    "The numbers that checks report beside a pass or a fail, averaged.",
    body,
  );
}
