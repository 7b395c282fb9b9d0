import { describeCases, isOpen, points } from "../../core/results/reports.ts";
import { describeBound, describeLead } from "../../core/results/charts.ts";
import { shortHash } from "../../core/base/data.ts";
import { plural } from "../../core/base/values.ts";
import type { Comparison, Contrast, Difference, Side } from "../../schemas/comparison.ts";
import { firstFew, indent, lines, oneLine, paragraphs, percent, table } from "../layout.ts";
import { showDoubts } from "./judge-summary.ts";
import { showBasis } from "./pin.ts";

export function showComparison(comparison: Comparison): string {
  const { baseline, candidate, newCostlyFailures, detectable, lead, wrongTruths } = comparison;
  return paragraphs(
    showBasis(comparison),
    showDoubts(comparison.judge),
    newCostlyFailures.count > 0 && `New costly failures on: ${describeCases(newCostlyFailures)}.`,
    lines(
      conclusion(comparison),
      detectable === 1
        ? "These cases are too few to detect any difference reliably."
        : `These cases can detect a difference of about ${(detectable * 100).toFixed(1)} points or more.`,
      whatDiffers(comparison),
    ),
    lines(
      describeBound(wrongTruths),
      lead !== null && oneLine(describeLead(lead, wrongTruths), Infinity),
    ),
    showSides([
      ["Baseline", baseline],
      ["Candidate", candidate],
    ]),
    showDifferences(comparison),
    showFlips(comparison),
    showWarnings(comparison.warnings),
  );
}

export function showSides(sides: [title: string, side: Side][]): string {
  return table(
    [
      [
        "",
        "Variant",
        "Pass rate",
        "95% interval",
        "Runs",
        "Missing",
        "Unsettled",
        "Unparsed",
        "Faults",
      ],
      ...sides.map(([title, side]) => [
        title,
        `${oneLine(side.name)}@${shortHash(side.hash)}`,
        !side.complete ? "incomplete" : side.passRate === null ? "-" : percent(side.passRate),
        !side.complete ? "-" : side.interval.map(percent).join(" to "),
        side.runs,
        side.missing,
        side.unsettled,
        side.unparsed,
        side.faults,
      ]),
    ],
    [2, 3],
  );
}

export function showDifferences(total: Contrast): string {
  const row = (
    title: string,
    { cases, difference, interval, better, worse }: Difference,
  ): (string | number)[] => [
    title,
    cases,
    points(difference),
    interval.map(points).join(" to "),
    better,
    worse,
  ];
  return table(
    [
      ["", "Cases", "Points", "95% interval", "Better", "Worse"],
      row("All", total),
      ...(total.environments.length > 1 ? total.environments : []).map((one) =>
        row(`  ${one.name}`, one),
      ),
      ...(total.heldBack ? [row("Held back", total.heldBack)] : []),
    ],
    [2, 3],
  );
}

export function showWarnings(warnings: readonly string[]): string {
  return lines(...warnings.map((warning) => `Warning: ${oneLine(warning, 400)}`));
}

function conclusion({ baseline, candidate, verdict, difference, interval }: Comparison): string {
  const relation = verdict === "inconclusive" ? "cannot be told apart from" : `is ${verdict} than`;
  const [before, after] = [baseline, candidate].map(({ name, hash }) =>
    baseline.name === candidate.name ? `${oneLine(name)}@${shortHash(hash)}` : oneLine(name),
  );
  if (baseline.unjudged ?? candidate.unjudged)
    return `${after ?? ""} cannot be compared with ${before ?? ""} while the judge's verdicts are missing. The figures below leave those runs out.`;
  const [behind, ahead] = difference > 0 ? [baseline, candidate] : [candidate, baseline];
  if (isOpen(behind, ahead))
    return `${after ?? ""} cannot be told apart from ${before ?? ""} yet: the runs that are missing could decide which is ahead. The figures below leave them out.`;
  return `${after ?? ""} ${relation} ${before ?? ""}: ${points(difference)} points (95%: ${interval.map(points).join(" to ")}).`;
}

function whatDiffers({ changedParts }: Comparison): string {
  if (changedParts === null)
    return "What differs between them is unknown, since runs were imported.";
  if (changedParts.length === 0) return "They have the same model, prompt, code and settings.";
  return `They differ in: ${changedParts.join(", ")}.`;
}

function showFlips({ flips, heldBack }: Contrast): string | undefined {
  const hidden = heldBack ? heldBack.better + heldBack.worse : 0;
  if (flips.length + hidden === 0) return "No case flipped.";
  const rows = flips.map(({ baseline, candidate, ...flip }) => [
    oneLine(flip.case, 60),
    flip.environment,
    `${baseline.passed}/${baseline.scored} → ${candidate.passed}/${candidate.scored}`,
  ]);
  return lines(
    `${plural(flips.length + hidden, "case")} flipped, worst first:`,
    rows.length > 0 && indent(lines(...firstFew(table(rows).split("\n")))),
    hidden > 0 && `  ${plural(hidden, "held-back case")}, not named`,
  );
}
