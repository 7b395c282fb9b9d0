import { importedCaution, otherTriesCautions } from "../../core/results/reports.ts";
import {
  describeRounds,
  findingOf,
  incompleteCautions,
  LEAD_TITLE,
  leadCell,
  truthNotes,
  weighsLeads,
} from "../../core/results/charts.ts";
import { unique } from "../../core/base/values.ts";
import { elsewhereCautions, unreadableCaution } from "../../core/running/runs.ts";
import type { Report, VariantResult } from "../../schemas/report.ts";
import { lines, oneLine, paragraphs, percent, table } from "../layout.ts";
import { showGaps } from "./gaps.ts";
import { importHint, showStale } from "./grading.ts";
import { showDoubts, showJudge } from "./judge-summary.ts";
import { showAnswers } from "./report-answers.ts";
import { showBasis } from "./pin.ts";
import {
  showCostlyFailures,
  showHeldBack,
  showOpenDisputes,
  showSaturated,
  showUnfinished,
  showWaived,
} from "./report-cases.ts";
import { showCost } from "./report-cost.ts";
import { showSplits } from "./report-splits.ts";
import { showUnsandboxed } from "./runs.ts";
import { describeSuite, suiteTables } from "../../core/grading/grades.ts";
import { showSuiteTable } from "./report-suites.ts";

/** More would make the leaderboard wider than a terminal, so they get a table of their own. */
const MOST_METRICS_INLINE = 3;

interface Column {
  title: string;
  cell: (variant: VariantResult) => string | number;
  isText?: boolean;
}

export function showReport(report: Report, { splits = false }: { splits?: boolean } = {}): string {
  const { dataset, variants, stale, judge } = report;
  const tables = suiteTables(report);
  return paragraphs(
    showBasis(report),
    report.suite && describeSuite(report.suite),
    showDoubts(judge),
    showCostlyFailures(report),
    variants.some(({ couldLead }) => couldLead) && findingOf(report, oneLine),
    variants.length === 0 ? `There are no runs. ${importHint(dataset)}` : leaderboard(report),
    !tables.some(({ showsMetrics }) => showsMetrics) && metricTable(variants),
    ...tables.map(showSuiteTable),
    lines(
      `${describeRounds(report)} Rates are per case, then averaged.`,
      variants.some(({ rank }) => isTied(rank, variants)) &&
        "= marks a tie: these cases cannot tell those variants from the first of their rank.",
      ...incompleteCautions(report, oneLine),
      showUnsandboxed(variants),
      ...otherTriesCautions(variants),
      importedCaution(variants.filter(({ imported }) => imported).map(({ name }) => oneLine(name))),
      showStale(stale),
      ...(report.unreadableVariants ?? []).map(unreadableCaution),
      ...elsewhereCautions(report.elsewhere),
      showSaturated(report),
      ...showHeldBack(report),
    ),
    lines(...truthNotes(report).map((note) => oneLine(note, Infinity))),
    ...showUnfinished(report),
    showAnswers(report),
    showCost(report),
    showWaived(report),
    splits && showSplits(report),
    judge !== null && showJudge(judge),
    showGaps(report.gaps),
    showOpenDisputes(report),
  );
}

export function leaderboard({ variants, cases, rounds }: Report): string {
  const metrics = metricColumns(variants);
  const columns: Column[] = [
    { title: "Rank", cell: ({ rank }) => `${isTied(rank, variants) ? "=" : ""}${rank ?? "-"}` },
    { title: "Variant", cell: ({ name }) => oneLine(name), isText: true },
    { title: "Family", cell: ({ family }) => oneLine(family), isText: true },
    { title: "Pass rate", cell: (variant) => passRate(variant, cases * rounds) },
    rankedColumn("95% interval", ({ interval }) => interval.map(percent).join(" to ")),
    ...(weighsLeads(variants) ? [rankedColumn(LEAD_TITLE, leadCell)] : []),
    ...answerOnlyColumn(variants),
    ...rareColumn("Costly", variants, ({ costlyFailures }) => costlyFailures),
    ...roundColumns(variants),
    ...(metrics.length > MOST_METRICS_INLINE ? [] : metrics),
    { title: "Passed", cell: ({ passed }) => passed },
    { title: "Runs", cell: ({ runs }) => runs },
    { title: "Unsettled", cell: ({ unsettled }) => unsettled },
    { title: "Unparsed", cell: ({ unparsed }) => unparsed },
    ...rareColumn("Abstained", variants, ({ abstained }) => abstained),
    ...rareColumn("Refused", variants, ({ refused = 0 }) => refused),
    ...rareColumn("Skipped", variants, ({ skipped }) => skipped),
    ...rareColumn("Faults", variants, ({ faults }) => faults),
  ];
  return table(
    [
      columns.map(({ title }) => title),
      ...variants.map((one) => columns.map(({ cell }) => cell(one))),
    ],
    columns.flatMap(({ isText }, index) => (isText ? [] : index)),
  );
}

function metricTable(variants: readonly VariantResult[]): string | undefined {
  const metrics = metricColumns(variants);
  if (metrics.length <= MOST_METRICS_INLINE) return undefined;
  return table(
    [
      ["Mean", ...variants.map(({ name }) => oneLine(name))],
      ...metrics.map(({ title, cell }) => [title, ...variants.map(cell)]),
    ],
    variants.map((_, index) => index + 1),
  );
}

function isTied(rank: number | null, variants: readonly VariantResult[]): boolean {
  return rank !== null && variants.filter((other) => other.rank === rank).length > 1;
}

/** Shown where the other layers make a difference. */
function answerOnlyColumn(variants: readonly VariantResult[]): Column[] {
  const column = rankedColumn("Answer only", ({ answerOnlyRate }) =>
    answerOnlyRate === null ? undefined : percent(answerOnlyRate),
  );
  const differs = variants.some(
    ({ answerOnlyRate, passRate }) => answerOnlyRate !== null && answerOnlyRate !== passRate,
  );
  return differs ? [column] : [];
}

function passRate({ complete, missing, passRate }: VariantResult, planned: number): string {
  if (complete) return passRate === null ? "all skipped" : percent(passRate);
  if (missing === 0) return "incomplete";
  return `${(planned - missing).toLocaleString("en-US")} of ${planned.toLocaleString("en-US")}, incomplete`;
}

/** A figure from part of the runs would mislead, so an unranked variant shows none. */
function rankedColumn(title: string, cell: (variant: VariantResult) => string | undefined): Column {
  return { title, cell: (variant) => (variant.rank === null ? "-" : (cell(variant) ?? "-")) };
}

/** pass^k and pass@k for the largest k that every ranked variant has the rounds for. */
function roundColumns(variants: readonly VariantResult[]): Column[] {
  const ranked = variants.filter(({ rank }) => rank !== null);
  const k = Math.min(...ranked.map(({ passHatK }) => Object.keys(passHatK).length));
  if (ranked.length === 0 || k === 1) return [];
  return [
    rankedColumn(`pass^${k}`, ({ passHatK }) => percent(passHatK[k] ?? 0)),
    rankedColumn(`pass@${k}`, ({ passAtK }) => percent(passAtK[k] ?? 0)),
  ];
}

function metricColumns(variants: readonly VariantResult[]): Column[] {
  return unique(variants.flatMap(({ metrics }) => Object.keys(metrics))).map((name) =>
    rankedColumn(name, ({ metrics }) => metrics[name]?.toFixed(4)),
  );
}

function rareColumn(
  title: string,
  variants: readonly VariantResult[],
  cell: (variant: VariantResult) => number,
): Column[] {
  return variants.some((variant) => cell(variant) > 0) ? [{ title, cell }] : [];
}
