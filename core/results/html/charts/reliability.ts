import { areaY, dot, lineY, type PlotOptions } from "@observablehq/plot";
import type { Rates } from "../../../../schemas/report.ts";
import { COLOURS, SHARE_AXIS } from "./theme.ts";

const MOST_TICKS = 10;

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
