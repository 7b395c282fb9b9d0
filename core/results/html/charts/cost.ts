import { dot, ruleX, text, type PlotOptions, type ScaleOptions } from "@observablehq/plot";
import type { VariantResult } from "../../../../schemas/report.ts";
import { COLOURS, SHARE_AXIS } from "./theme.ts";

/** Past this, the cheap variants would lie on top of each other. */
const WIDEST_LINEAR_RATIO = 10;

export interface CostPoint {
  /** Short enough to fit in a dot. */
  label: string;
  usdPerRun: number;
  passRate: number;
  interval: [number, number];
  isGoodValue: boolean;
}

/** Cost against pass rate. Good value is a filled dot, so that it shows without colour. */
export function costChart(points: readonly CostPoint[]): PlotOptions {
  const place = { x: "usdPerRun", y: "passRate" };
  const costs = points.map(({ usdPerRun }) => usdPerRun);
  const [cheapest, dearest] = [Math.min(...costs), Math.max(...costs)];
  const scale: ScaleOptions =
    cheapest > 0 && dearest > cheapest * WIDEST_LINEAR_RATIO
      ? { type: "log", label: "Cost per run (log scale)" }
      : { domain: [0, dearest || 1], label: "Cost per run" };
  return {
    width: 440,
    height: 300,
    marginTop: 32,
    marginBottom: 40,
    x: {
      ...scale,
      nice: true,
      inset: 14,
      ticks: 3,
      tickFormat: "$~r",
    },
    y: { ...SHARE_AXIS, ticks: 4, inset: 10, grid: true, label: "Pass rate" },
    marks: [
      ruleX(points, {
        x: "usdPerRun",
        y1: ({ interval }: CostPoint) => interval[0],
        y2: ({ interval }: CostPoint) => interval[1],
        stroke: COLOURS.faint,
      }),
      // Each label follows its own dot, so that where dots overlap, their letters do not.
      ...points.flatMap((point) => [
        dot([point], {
          ...place,
          r: 9,
          stroke: COLOURS.accent,
          fill: point.isGoodValue ? COLOURS.accent : COLOURS.paper,
        }),
        text([point], {
          ...place,
          text: "label",
          fontWeight: 600,
          fill: point.isGoodValue ? COLOURS.paper : COLOURS.accent,
        }),
      ]),
    ],
  };
}

export function pointOf(variant: VariantResult, index: number): CostPoint[] {
  const { passRate, interval, goodValue } = variant;
  const usdPerRun = variant.cost.perRun;
  if (usdPerRun === null || passRate === null) return [];
  return [{ label: keyOf(index), usdPerRun, passRate, interval, isGoodValue: goodValue === true }];
}

/** Letters, since a number would be read as a rank: A to Z, then AA. */
export function keyOf(index: number): string {
  const letter = String.fromCharCode(65 + (index % 26));
  return index < 26 ? letter : keyOf(Math.floor(index / 26) - 1) + letter;
}
