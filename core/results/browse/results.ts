import type { CaseRow, ResultsOverview } from "../../../schemas/console/results.ts";
import type { CostlyFailure, Report } from "../../../schemas/report.ts";
import { groupBy } from "../../base/values.ts";
import { suiteTables } from "../../grading/grades.ts";
import { ANSWER_NOTE, ANSWER_TITLES, answerFigures } from "../scores/answer-counts.ts";
import { cautionsOf } from "../scores/cautions.ts";
import { meanRatesOf } from "../scores/columns.ts";
import { hardestFirst, meanRate } from "../html/charts/heat-map.ts";
import { discreet } from "../html/content.ts";
import type { CaseResult, Scored } from "../scores/score.ts";
import { largestSplits } from "../scores/splits.ts";

export function overviewOf({ report, cases }: Scored): ResultsOverview {
  const { hash, provisional, pin, rounds, variants, judgeSpend, heldBack } = report;
  const hidden = cases.filter(({ isHeldBack }) => isHeldBack);
  return {
    hash,
    provisional,
    departure: report.departure,
    pin,
    judge: report.judge,
    wrongTruths: report.wrongTruths,
    cases: report.cases,
    rounds,
    variants,
    judgeSpend,
    tables: tablesOf(report),
    cautions: cautionsOf(report),
    openDisputes: report.disputes.length + heldBack.disputes,
    splits: [...groupBy(report.splits, ({ by }) => by)].map(([by, parts]) => ({
      by,
      total: parts.length,
      largest: largestSplits(parts),
    })),
    heldBack: {
      cases: heldBack.cases,
      costlyFailures: heldBack.costlyFailures,
      rates: variants.map((variant) => meanRate(hidden, [variant.hash])),
    },
  };
}

function tablesOf(report: Report): ResultsOverview["tables"] {
  const rows = (report.answers ?? []).map((row) => ({
    cells: [row.environment, row.name, ...answerFigures(row)],
  }));
  const answers = {
    title: "Answers by environment",
    explanation: ANSWER_NOTE,
    columns: ANSWER_TITLES,
    rows,
    numbersFrom: 2,
  };
  // The public form of a suite's tables has no row for each case, so it stays small.
  return [...(rows.length > 0 ? [answers] : []), ...suiteTables(report, true)];
}

/** The cases of the heat map, hardest first, and how to make the row of one. */
export function heatMapOf({ report, cases }: Scored): {
  cases: CaseResult[];
  rowOf: (result: CaseResult) => CaseRow;
} {
  const hashes = report.variants.map(({ hash }) => hash);
  const disputed = new Set(report.disputes.map((dispute) => dispute.case));
  const rowOf = ({ case: id, environment, byVariant }: CaseResult): CaseRow => ({
    case: id,
    environment,
    isDisputed: disputed.has(id),
    scores: hashes.map((hash) => {
      const { passed = 0, scored = 0 } = byVariant.get(hash) ?? {};
      return { passed, scored };
    }),
  });
  return { cases: hardestFirst(cases, hashes, meanRatesOf(cases, hashes)), rowOf };
}

export function discreetFailure(failure: CostlyFailure, scored: Scored): CostlyFailure {
  return { ...failure, reasons: failure.reasons.map((reason) => discreet(reason, scored)) };
}
