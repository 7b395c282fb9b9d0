import {
  dot,
  ruleX,
  text,
  dotX,
  ruleY,
  areaY,
  lineY,
  type PlotOptions,
  type ScaleOptions,
} from "@observablehq/plot";
import type { VariantResult, Rates } from "../../../../schemas/report.ts";

/** Past this, the cheap variants would lie on top of each other. */
const WIDEST_LINEAR_RATIO = 10;

const MOST_TICKS = 10;

/** The page that shows a chart defines these, for light and for dark. */
const COLOURS = {
  accent: "var(--accent)",
  faint: "var(--faint)",
  paper: "var(--paper)",
  rule: "var(--rule)",
} as const;

const SHARE_AXIS = { domain: [0, 1], ticks: [0, 0.5, 1], tickFormat: ".0%", tickSize: 0 };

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
      : { domain: [0, dearest], label: "Cost per run" };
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

/** With no cost above zero, every dot would lie on the axis. */
export function isWorthPlotting(points: readonly CostPoint[]): boolean {
  return points.some(({ usdPerRun }) => usdPerRun > 0);
}

export function costNote(points: readonly CostPoint[]): string {
  if (points.length === 0)
    return "No variant's cost is known, which does not mean that any is free.";
  return isWorthPlotting(points)
    ? "Up and to the left is better. A filled dot is good value: it costs at most the median, and passes at least as often as the median. A variant of unknown cost is not plotted."
    : "Every cost that is known is zero, so there is nothing to plot.";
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

/** One row of a leaderboard, on a scale from 0% to 100%. */
export function errorBarChart(passRate: number, [low, high]: [number, number]): PlotOptions {
  return {
    width: 240,
    height: 28,
    margin: 0,
    x: { domain: [0, 1], axis: null, inset: 7 },
    y: { domain: [-1, 1], axis: null },
    marks: [
      ruleX([0, 0.25, 0.5, 0.75, 1], { stroke: COLOURS.rule }),
      ruleY([0], { x1: low, x2: high, stroke: COLOURS.accent, strokeWidth: 2 }),
      ruleX([low, high], { y1: -0.4, y2: 0.4, stroke: COLOURS.accent, strokeWidth: 2 }),
      dotX([passRate], { r: 5.5, fill: COLOURS.accent, stroke: COLOURS.paper }),
    ],
  };
}

/** One variant's pass^k (solid) and pass@k (dashed), for k from 1 to `rounds`. */
export function reliabilityChart(
  { passHatK, passAtK }: Pick<Rates, "passHatK" | "passAtK">,
  rounds: number,
): PlotOptions {
  const ks = Array.from({ length: rounds }, (_, index) => index + 1);
  const points = ks.map((k) => ({ k, every: passHatK[k], some: passAtK[k] }));
  const ticks = rounds > MOST_TICKS ? [1, rounds] : ks;
  return {
    width: 210,
    height: 140,
    marginTop: 10,
    marginLeft: 38,
    marginRight: 10,
    marginBottom: 24,
    x: { domain: [1, rounds], ticks, tickFormat: "d", tickSize: 0, tickPadding: 8, label: null },
    y: { ...SHARE_AXIS, grid: true, label: null },
    marks: [
      areaY(points, { x: "k", y: "every", fill: COLOURS.accent, fillOpacity: 0.1 }),
      lineY(points, { x: "k", y: "some", stroke: COLOURS.faint, strokeDasharray: "4 3" }),
      lineY(points, { x: "k", y: "every", stroke: COLOURS.accent, strokeWidth: 2 }),
      dot(points.slice(-1), { x: "k", y: "every", fill: COLOURS.accent, r: 3.5 }),
    ],
  };
}
