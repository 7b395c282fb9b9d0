import type { Report, VariantResult } from "../../../../schemas/report.ts";
import { plural } from "../../../base/values.ts";
import { count, leaderboardNote, percent, placeOf, range } from "../../scores/figures.ts";
import { LEAD_TITLE, leadCell, weighsLeads } from "../../scores/lead-wording.ts";
import { metricTable } from "../../scores/tables.ts";
import { errorBarChart } from "../charts/plots.ts";
import { draw, figureTable, label, section, table } from "../parts.ts";
import { html, type Content } from "../markup.ts";
import { ANSWER_NOTE, ANSWER_TITLES, answerFigures } from "../../scores/answer-counts.ts";
import { suiteTables } from "../../../grading/grades.ts";
import type { PageContent } from "../content.ts";

/** A column of zeros is left out, since it would push the others out of view. */
const COUNTS = [
  ["Runs", "runs"],
  ["Missing", "missing"],
  ["Faults", "faults"],
  ["Unsettled", "unsettled"],
  ["Unparsed", "unparsed"],
  ["Refused", "refused"],
  ["Skipped", "skipped"],
] as const;

export function leaderboard(report: Report): Content {
  const { variants, saturated } = report;
  if (variants.length === 0) return undefined;
  const titles = ["Variant", "Pass rate", "95% interval, from 0 to 100%", "Answer only"];
  const hasLeads = weighsLeads(variants);
  if (hasLeads) titles.push(LEAD_TITLE);
  const counts = COUNTS.filter(([, field]) => variants.some((one) => Boolean(one[field])));
  const rows = variants.map((one) => [
    heading(one, variants),
    ...rates(one),
    ...(hasLeads ? [leadCell(one)] : []),
    ...counts.map(([, field]) => count(one[field] ?? 0)),
  ]);
  return section(
    "Leaderboard",
    `${leaderboardNote(variants)} “Answer only” ignores how the answer was reached.`,
    table([...titles, ...counts.map(([title]) => title)], rows),
    saturated.count > 0 &&
      html`<p class="aside">
        Every scored run passed on ${plural(saturated.count, "case")}, which cannot tell the
        variants apart.
      </p>`,
    withoutWaived(report),
  );
}

function heading(variant: VariantResult, all: readonly VariantResult[]): Content {
  const { name, family } = variant;
  const place = placeOf(variant, all);
  const kin = family !== name && html`<small>${label(family)}</small>`;
  return html`<span class="rank">${place}</span>${label(name)}${kin}`;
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

export function answers({ answers: counts = [] }: Report): Content {
  if (counts.length === 0) return undefined;
  const rows = counts.map((row) => [
    label(row.environment),
    label(row.name),
    ...answerFigures(row),
  ]);
  return section("Answers by environment", ANSWER_NOTE, table(ANSWER_TITLES, rows));
}

export function metrics({ variants }: Report): Content {
  const measures = metricTable(variants);
  return measures && section(measures.title, measures.explanation, figureTable(measures));
}

export function suites({ report, isPublic }: Pick<PageContent, "report" | "isPublic">): Content {
  return suiteTables(report, isPublic).map((one) =>
    section(one.title, one.explanation, figureTable(one)),
  );
}
