import type { Report, VariantResult } from "../../../../schemas/report.ts";
import { plural } from "../../../base/system/text.ts";
import { count, percent, placeOf, range } from "../../scores/figures.ts";
import { errorBarChart } from "../charts/error-bar.ts";
import { draw } from "../draw.ts";
import { html, type Content } from "../markup.ts";
import { label, section, table } from "../parts.ts";

export function leaderboard(report: Report): Content {
  const { variants, saturated } = report;
  if (variants.length === 0) return undefined;
  const titles = ["Variant", "Pass rate", "95% interval, from 0 to 100%", "Answer only"];
  const counts = ["Runs", "Unsettled", "Unparsed", "Skipped", "Faults", "Missing"];
  const rows = variants.map((one) => [
    heading(one, variants),
    ...rates(one),
    ...[one.runs, one.unsettled, one.unparsed, one.skipped, one.faults, one.missing].map(count),
  ]);
  return section(
    "Leaderboard",
    "The dot is the pass rate, and the bar shows how far it could be off. Variants that the data cannot separate share a rank (=). “Answer only” ignores how the answer was reached.",
    table([...titles, ...counts], rows),
    saturated.count > 0 &&
      html`<p class="aside">
        Every variant always passed ${plural(saturated.count, "case")}, which cannot tell them
        apart.
      </p>`,
    withoutWaived(report),
  );
}

function heading(variant: VariantResult, all: readonly VariantResult[]): Content {
  const { name, family } = variant;
  const place = placeOf(variant, all);
  return html`<span class="rank">${place}</span>${label(name)}<small>${label(family)}</small>`;
}

/** A figure from part of the runs would mislead, so an unranked variant shows none. */
function rates({ rank, complete, passRate, interval, answerOnlyRate }: VariantResult): Content[] {
  if (rank === null || passRate === null) return [complete ? "all skipped" : "incomplete", "", "–"];
  return [
    html`<b>${percent(passRate)}</b><small>${range(interval)}</small>`,
    draw(errorBarChart(passRate, interval), range(interval)),
    percent(answerOnlyRate),
  ];
}

function withoutWaived({ variants, waived }: Report): Content {
  const rows = variants.flatMap(({ name, rank, passRate, withoutWaived: without }) =>
    rank === null || !without
      ? []
      : [[label(name), percent(passRate), percent(without.passRate), range(without.interval)]],
  );
  if (rows.length === 0) return undefined;
  return html`<h3>
      With and without the ${plural(waived.count, "case")} whose disputes were waived
    </h3>
    ${table(["Variant", "With", "Without", "95% interval without"], rows)}`;
}
