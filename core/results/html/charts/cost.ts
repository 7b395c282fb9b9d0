import { dot, ruleX, text, type PlotOptions } from "@observablehq/plot";
import { COLOURS, SHARE_AXIS } from "./theme.ts";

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
  const dearest = Math.max(...points.map(({ usdPerRun }) => usdPerRun));
  const good = points.filter(({ isGoodValue }) => isGoodValue);
  const others = points.filter(({ isGoodValue }) => !isGoodValue);
  return {
    width: 440,
    height: 300,
    marginTop: 32,
    marginBottom: 40,
    x: {
      domain: [0, dearest || 1],
      nice: true,
      inset: 14,
      ticks: 4,
      tickFormat: "$~f",
      label: "Cost per run",
    },
    y: { ...SHARE_AXIS, ticks: 4, inset: 10, grid: true, label: "Pass rate" },
    marks: [
      ruleX(points, {
        x: "usdPerRun",
        y1: ({ interval }: CostPoint) => interval[0],
        y2: ({ interval }: CostPoint) => interval[1],
        stroke: COLOURS.faint,
      }),
      dot(others, { ...place, r: 9, fill: COLOURS.paper, stroke: COLOURS.accent }),
      text(others, { ...place, text: "label", fontWeight: 600 }),
      dot(good, { ...place, r: 10, fill: COLOURS.accent, stroke: COLOURS.paper }),
      text(good, { ...place, text: "label", fontWeight: 600, fill: COLOURS.paper }),
    ],
  };
}
