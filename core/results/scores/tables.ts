import type { VariantResult } from "../../../schemas/report.ts";
import { unique } from "../../base/values.ts";
import { percent } from "./figures.ts";

/** Past this many rounds, a table gives only the first few and the last. */
const MOST_ROUNDS_SHOWN = 5;

/** A table of text, which the HTML report and the console each draw in their own way. */
export interface Figures {
  columns: string[];
  rows: { group?: string; cells: string[] }[];
}

/** Where rows are grouped, the group becomes the second column. */
export function ungrouped({ columns, rows }: Figures): { columns: string[]; rows: string[][] } {
  const isGrouped = rows.some(({ group }) => group !== undefined);
  const placed = (cells: string[], group = ""): string[] =>
    isGrouped ? cells.toSpliced(1, 0, group) : cells;
  return {
    columns: placed(columns, "Group"),
    rows: rows.map(({ cells, group }) => placed(cells, group)),
  };
}

/** The ranked variants' metrics, if they have any. The longer list runs down the page. */
export function metricTable(
  variants: readonly VariantResult[],
): (Figures & { title: string; explanation: string }) | undefined {
  const ranked = variants.filter(({ rank }) => rank !== null);
  const measures = unique(ranked.flatMap(({ metrics }) => Object.keys(metrics)));
  if (measures.length === 0) return undefined;
  const cell = ({ metrics }: VariantResult, measure: string): string =>
    (Object.hasOwn(metrics, measure) ? metrics[measure]?.toFixed(4) : undefined) ?? "–";
  const [columns, ...rows] =
    measures.length > ranked.length
      ? [
          ["Measure", ...ranked.map(({ name }) => name)],
          ...measures.map((measure) => [measure, ...ranked.map((one) => cell(one, measure))]),
        ]
      : [
          ["Variant", ...measures],
          ...ranked.map((one) => [one.name, ...measures.map((measure) => cell(one, measure))]),
        ];
  const mad = measures.includes("mad")
    ? " “mad” is the mean absolute deviation from the key's score, so lower is better."
    : "";
  return {
    title: "Other measures",
    explanation: `The numbers that checks report beside a pass or a fail, averaged.${mad}`,
    columns,
    rows: rows.map((cells) => ({ cells })),
  };
}

/** pass^k for each k, and pass@k for the largest. A dash where a variant has too few rounds. */
export function reliabilityTable(ranked: readonly VariantResult[]): Figures {
  const rounds = ranked.map(({ passHatK }) => Object.keys(passHatK).length);
  const first = Array.from({ length: MOST_ROUNDS_SHOWN - 1 }, (_, index) => index + 1);
  const [fewest, most] = [Math.min(...rounds), Math.max(...rounds)];
  const ks = unique([...first.filter((k) => k < most), fewest, most]);
  const last = unique([fewest, most]).filter((k) => k > 1);
  return {
    columns: ["Variant", ...ks.map((k) => `pass^${k}`), ...last.map((k) => `pass@${k}`)],
    rows: ranked.map(({ name, passHatK, passAtK }) => ({
      cells: [
        name,
        ...ks.map((k) => percent(passHatK[k])),
        ...last.map((k) => percent(passAtK[k])),
      ],
    })),
  };
}
