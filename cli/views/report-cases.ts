import { plural, sum } from "../../core/base/values.ts";
import { unfinishedGroups } from "../../core/results/charts.ts";
import { unknownIdsCautions } from "../../core/results/reports.ts";
import type { CaseList, Report } from "../../schemas/report.ts";
import { firstFew, indent, lines, oneLine, percent, table } from "../layout.ts";

const MOST_FAILURES_SHOWN = 10;
const MOST_DISPUTES_SHOWN = 5;
const MOST_IDS_SHOWN = 5;

export function showCostlyFailures({ costlyFailures, heldBack, variants }: Report): string | false {
  const total = sum(variants.map((variant) => variant.costlyFailures));
  const rows = costlyFailures.map(
    ({ case: id, variant, failures, runs, reasons }) =>
      `${oneLine(variant, 40)} on ${oneLine(id, 40)}, ${failures} of ${plural(runs, "run")}: ${oneLine(reasons.join(" "))}`,
  );
  return (
    total > 0 &&
    lines(
      `${plural(total, "COSTLY FAILURE", "COSTLY FAILURES")}, which no pass rate makes up for:`,
      ...firstFew(rows, MOST_FAILURES_SHOWN).map((row) => indent(row)),
      heldBack.costlyFailures > 0 && indent(`${heldBack.costlyFailures} on held-back cases`),
    )
  );
}

export function showUnfinished({ variants }: Report): string[] {
  return unfinishedGroups(variants).map(({ title, note, rows }) => {
    const shown = rows.flatMap(({ name, runs, ended, reasons }) => [
      `${oneLine(name, 40)}: ${ended} of ${plural(runs, "run")}`,
      ...reasons.map((one) => indent(`${one.runs} × ${oneLine(one.reason, 200)}`)),
    ]);
    return lines(`${title}. ${note}`, ...shown.map((row) => indent(row)));
  });
}

export function showOpenDisputes({ dataset, disputes, heldBack }: Report): string | false {
  const total = disputes.length + heldBack.disputes;
  const rows = disputes.map(
    (dispute) => `${oneLine(dispute.case, 40)}: ${oneLine(dispute.reason)}`,
  );
  return (
    total > 0 &&
    lines(
      `${plural(total, "open dispute")}, so the truth behind these results may be wrong:`,
      ...firstFew(rows, MOST_DISPUTES_SHOWN).map((row) => indent(row)),
      heldBack.disputes > 0 && indent(`${heldBack.disputes} on held-back cases`),
      `Read more with \`groundseal disputes ${dataset}\`.`,
    )
  );
}

export function showWaived({ waived, variants }: Report): string | false {
  const rate = (share: number | null = null): string => (share === null ? "-" : percent(share));
  const rows = variants
    .filter(({ rank }) => rank !== null)
    .map(({ name, passRate, withoutWaived }) => [
      oneLine(name),
      rate(passRate),
      rate(withoutWaived?.passRate),
    ]);
  return (
    waived.count > 0 &&
    lines(
      `Disputes were waived on ${named(waived)}.`,
      rows.length > 0 && table([["Variant", "All cases", "Without those"], ...rows], [1, 2]),
    )
  );
}

export function showSaturated({ saturated }: Report): string | false {
  return saturated.count > 0 && `Saturated, since every run passed: ${named(saturated)}.`;
}

export function showHeldBack({ heldBack: { cases, unknownIds } }: Report): string[] {
  return [
    ...(cases > 0 ? [`Held back, so counted but not named: ${plural(cases, "case")}.`] : []),
    ...unknownIdsCautions(unknownIds).map((caution) => oneLine(caution, Infinity)),
  ];
}

function named({ count, cases }: CaseList): string {
  return cases.length === 0
    ? plural(count, "held-back case")
    : `${plural(count, "case")} (${someIds(cases)})`;
}

function someIds(ids: readonly string[]): string {
  return firstFew(
    ids.map((id) => oneLine(id, 40)),
    MOST_IDS_SHOWN,
  ).join(", ");
}
