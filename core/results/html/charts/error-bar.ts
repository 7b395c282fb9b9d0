import { dotX, ruleX, ruleY, type PlotOptions } from "@observablehq/plot";
import { COLOURS } from "./theme.ts";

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
