import type { Report, Spend, VariantResult } from "../../../../schemas/report.ts";
import { sum } from "../../../system/collections.ts";
import { costChart, type CostPoint } from "../charts/cost.ts";
import { draw } from "../draw.ts";
import { html, type Content } from "../markup.ts";
import { count, label, section, table } from "../parts.ts";

export function cost({ variants, volume, judgeSpend }: Report): Content {
  const ranked = variants.filter(({ rank }) => rank !== null);
  if (ranked.length === 0) return undefined;
  const points = ranked.flatMap(pointOf);
  const rows = ranked.map((one, index) => [
    html`${keyOf(index)}. ${label(one.name)}${one.goodValue && html`<small>good value</small>`}`,
    dollars(one.cost.perRun),
    one.passed === 0 ? "no pass" : dollars(one.cost.perPass),
    one.time.perRun === null ? "unknown" : `${one.time.perRun.toFixed(2)} s`,
    ...(volume === null ? [] : [dollars(one.projected?.usd ?? null)]),
  ]);
  const titles = ["Variant", "Per run", "Per pass", "Time per run"];
  const faultSpend = {
    usd: sum(variants.map((one) => one.faultSpend.usd)),
    unpriced: sum(variants.map((one) => one.faultSpend.unpriced)),
  };
  return section(
    "Cost",
    points.length === 0
      ? "No variant's cost is known, which does not mean that any is free."
      : "Up and to the left is better. A filled dot is good value: it costs at most the median, and passes at least as often as the median. A variant of unknown cost is not plotted.",
    html`<div class="pair">
      ${points.length > 0 && draw(costChart(points), "Cost against pass rate, as in the tables")}
      ${table(volume === null ? titles : [...titles, `For ${count(volume)} runs`], rows)}
    </div>`,
    html`<p class="aside">
      Spent apart from this: ${spent(judgeSpend)} on the judge, and ${spent(faultSpend)} on harness
      faults.
    </p>`,
  );
}

function pointOf(variant: VariantResult, index: number): CostPoint[] {
  const { passRate, interval, goodValue } = variant;
  const usdPerRun = variant.cost.perRun;
  if (usdPerRun === null || passRate === null) return [];
  return [{ label: keyOf(index), usdPerRun, passRate, interval, isGoodValue: goodValue === true }];
}

/** Letters, since a number would be read as a rank: A to Z, then AA. */
function keyOf(index: number): string {
  const letter = String.fromCharCode(65 + (index % 26));
  return index < 26 ? letter : keyOf(Math.floor(index / 26) - 1) + letter;
}

function dollars(usd: number | null): string {
  if (usd === null) return "unknown";
  const digits = usd > 0 && usd < 0.1 ? { maximumSignificantDigits: 2 } : {};
  return usd.toLocaleString("en-US", { style: "currency", currency: "USD", ...digits });
}

function spent({ usd, unpriced }: Spend): string {
  if (unpriced === 0) return dollars(usd);
  return usd === 0 ? "an unknown amount" : `${dollars(usd)} and an unknown amount`;
}
