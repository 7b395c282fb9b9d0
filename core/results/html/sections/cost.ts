import type { Report } from "../../../../schemas/report.ts";
import { sum } from "../../../base/values.ts";
import { count, dollars, duration, spent } from "../../scores/figures.ts";
import { costChart, costNote, isWorthPlotting, keyOf, pointOf } from "../charts/plots.ts";
import { draw, label, section, table } from "../parts.ts";
import { html, type Content } from "../markup.ts";

export function cost({ variants, volume, judgeSpend }: Report): Content {
  const ranked = variants.filter(({ rank }) => rank !== null);
  if (ranked.length === 0) return undefined;
  const points = ranked.flatMap(pointOf);
  const isPlotted = isWorthPlotting(points);
  const rows = ranked.map((one, index) => [
    html`${isPlotted && `${keyOf(index)}. `}${label(one.name)}${isPlotted && one.goodValue && html`<small>good value</small>`}`,
    dollars(one.cost.perRun),
    one.passed === 0 ? "no pass" : dollars(one.cost.perPass),
    duration(one.time.perRun),
    ...(volume === null ? [] : [dollars(one.projected?.usd ?? null)]),
  ]);
  const titles = ["Variant", "Per run", "Per pass", "Time per run"];
  const faultSpend = {
    usd: sum(variants.map((one) => one.faultSpend.usd)),
    unpriced: sum(variants.map((one) => one.faultSpend.unpriced)),
  };
  return section(
    "Cost",
    costNote(points),
    html`<div class="pair">
      ${isPlotted && draw(costChart(points), "Cost against pass rate, as in the tables")}
      ${table(volume === null ? titles : [...titles, `For ${count(volume)} runs`], rows)}
    </div>`,
    html`<p class="aside">
      Spent apart from this: ${spent(judgeSpend)} on the judge, and ${spent(faultSpend)} on harness
      faults.
    </p>`,
  );
}
