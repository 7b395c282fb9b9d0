import type { Report } from "../../../../schemas/report.ts";
import { percent } from "../../scores/figures.ts";
import { reliabilityTable } from "../../scores/tables.ts";
import { reliabilityChart } from "../charts/plots.ts";
import { draw, figureTable, label, section } from "../parts.ts";
import { html, type Content } from "../markup.ts";

const TITLE = "Does it pass every time?";

export function reliability({ variants }: Report): Content {
  const curves = variants
    .filter(({ rank }) => rank !== null)
    .map((variant) => ({ variant, k: Object.keys(variant.passHatK).length }));
  if (curves.length === 0) return undefined;
  if (curves.every(({ k }) => k < 2)) {
    return section(TITLE, "Not known: it takes two or more rounds of every case to measure that.");
  }
  const figures = curves.map(({ variant, k }) => {
    const name = label(variant.name);
    if (k < 2)
      return html`<figure>
        <figcaption>${name}<small>One round only</small></figcaption>
      </figure>`;
    const reading = `${percent(variant.passHatK[k])} pass all ${k} runs`;
    const chart = draw(reliabilityChart(variant, k), `${name}: ${reading}`);
    return html`<figure>
      <figcaption>${name}<small>${reading}</small></figcaption>
      ${chart}
    </figure>`;
  });
  return section(
    TITLE,
    "Give an agent the same case k times, with k along the bottom. The solid line is the chance that every run passes (pass^k), and the dashed line that at least one does (pass@k). Unattended work depends on the solid line.",
    html`<div class="multiples">${figures}</div>`,
    figureTable(reliabilityTable(curves.map(({ variant }) => variant))),
  );
}
