import type { CostlyFailure } from "../../../../schemas/report.ts";
import { plural, truncate } from "../../../base/system/text.ts";
import { count } from "../../scores/figures.ts";
import { discreet, type PageContent } from "../content.ts";
import { html, type Content } from "../markup.ts";
import { firstFew, label, section } from "../parts.ts";

const MOST_SHOWN = 8;

export function costlyFailures(content: PageContent): Content {
  const { variants, costlyFailures: failures, heldBack } = content.report;
  const totals = variants
    .filter((variant) => variant.costlyFailures > 0)
    .map(
      (variant) =>
        html`<span class="total">${label(variant.name)}: ${count(variant.costlyFailures)}</span>`,
    );
  if (totals.length === 0) return undefined;
  const line = (one: CostlyFailure, index: number): Content =>
    index < MOST_SHOWN &&
    html`<b>${label(one.variant)}</b> failed ${label(one.case)} in ${one.failures} of
      ${plural(one.runs, "run")}
      <small>${truncate(discreet(one.reasons.join(" "), content), 300)}</small>`;
  return section(
    "Costly failures",
    "The dataset marks these mistakes as too serious to average away.",
    html`<p class="alarm">${totals}</p>`,
    !content.isPublic && firstFew(failures.map(line), MOST_SHOWN),
    heldBack.costlyFailures > 0 &&
      html`<p>On held-back cases: ${count(heldBack.costlyFailures)} of them.</p>`,
  );
}
