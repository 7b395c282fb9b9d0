import type { CostlyFailure, Report } from "../../../schemas/report.ts";
import { collectDisputes, findGaps, hasGaps } from "../../audit/disputes.ts";
import { allCases, criteriaHash, type VerifiedDataset } from "../../dataset/cases.ts";
import {
  openForGrading,
  suitesOf,
  type GradedCase,
  type OpenOptions,
} from "../../grading/grades.ts";
import { verdictsFromElsewhere } from "../../grading/judges.ts";
import { sum } from "../../base/values.ts";
import { readingOnce, type Workspace } from "../../base/workspace.ts";
import { countAnswers } from "./answer-counts.ts";
import { listCases, costlyFailuresOf, type CaseResult } from "./case-result.ts";
import { KEY_WITHHELD, withoutKey } from "./discretion.ts";
import { gather, type GatherOptions } from "./gather.ts";
import { leaderboard } from "./leaderboard.ts";
import { splitsOf } from "./splits.ts";
import { unfinishedRuns, withUnfinished, type UnfinishedRun } from "./unfinished.ts";
import { countedStore, runsFromElsewhere, unreadableVariants } from "../../running/runs.ts";

export type { CaseResult } from "./case-result.ts";

export interface ScoreOptions extends GatherOptions {
  /** Project cost and time to this many runs. */
  volume?: number;
  /** Sees each case's runs, of which the result keeps none, the serials of the refused ones, and why any ended early. */
  onCase?: (
    graded: GradedCase,
    refused: readonly number[],
    unfinished: readonly { serial: number; isRefusal: boolean; reason: string }[],
  ) => void;
}

export interface Scored {
  report: Report;
  /** In the dataset's order. Unlike the report, they include the held-back cases. */
  cases: CaseResult[];
}

/** Grades what code can, and sums up each variant and each case. */
export async function scoreDataset(
  opened: Workspace,
  dataset: VerifiedDataset,
  { volume, onCase, ...options }: ScoreOptions = {},
): Promise<Scored> {
  const workspace = readingOnce(opened);
  const { name, plan } = dataset;
  const { rounds } = plan;
  const placed = allCases(dataset);
  const store = await countedStore(workspace, dataset);

  const storedVariants = await store.variants(name);
  const audit = await collectDisputes(workspace, dataset);
  const costly: CostlyFailure[] = [];
  const unfinished: UnfinishedRun[] = [];
  const answers = countAnswers(dataset);
  const suites = suitesOf(placed.flatMap(({ content }) => content.truth.criteria));
  const counters = await Promise.all(suites.flatMap((suite) => suite.counter?.(dataset) ?? []));
  let stale = 0;
  const { basis, hidden, unknownIds, cases, tallies } = await gather(
    workspace,
    dataset,
    options,
    async (graded) => {
      await audit.add(graded);
      for (const counter of counters) counter.add(graded);
      answers?.add(graded);
      costly.push(...costlyFailuresOf(graded, storedVariants));
      stale += graded.stale;
      const ofCase = await unfinishedRuns(store, graded, storedVariants);
      unfinished.push(...ofCase);
      onCase?.(
        graded,
        ofCase.filter(({ isRefusal }) => isRefusal).map(({ serial }) => serial),
        ofCase,
      );
    },
  );
  const judging = await store.spending({ dataset: name, purpose: "judge" });
  const disputes = await audit.disputes();
  const open = disputes.filter(({ state }) => state === "open");
  const shown = open.filter((dispute) => !hidden.has(dispute.case));
  const waived = new Set(disputes.filter(({ state }) => state === "waived").map((one) => one.case));
  const sheet = { cases, tallies, rounds, waived, volume, wrongTruths: basis.wrongTruths };
  const variants = leaderboard(storedVariants, sheet).map((variant) =>
    withUnfinished(variant, unfinished, hidden),
  );
  const unreadable = await unreadableVariants(workspace, dataset);
  const elsewhere = [
    ...(await runsFromElsewhere(workspace, dataset)),
    ...(await verdictsFromElsewhere(workspace, dataset)),
  ];

  const report: Report = {
    ...basis,
    ...(plan.suite && { suite: plan.suite }),
    criteriaHash: criteriaHash(placed),
    cases: cases.length,
    rounds,
    stale,
    variants,
    ...(unreadable.length > 0 && { unreadableVariants: unreadable }),
    ...(elsewhere.length > 0 && { elsewhere }),
    disputes: shown,
    costlyFailures: costly
      .filter((one) => !hidden.has(one.case))
      .sort((left, right) => right.failures - left.failures),
    ...(answers && { answers: answers.rows(cases, variants) }),
    splits: splitsOf(placed, cases, variants),
    saturated: listCases(cases.filter(isSaturated)),
    waived: listCases(cases.filter((result) => waived.has(result.case))),
    heldBack: {
      cases: hidden.size,
      disputes: open.length - shown.length,
      costlyFailures: sum(costly.map((one) => (hidden.has(one.case) ? one.failures : 0))),
      unknownIds,
    },
    volume: volume ?? null,
    judgeSpend: { usd: judging.usd, unpriced: judging.unpricedCalls },
  };
  if (dataset.environments.some(hasGaps)) {
    report.gaps = await findGaps(store, name, dataset.environments, hidden);
  }
  for (const counter of counters) Object.assign(report, await counter.fields(variants, hidden));
  return { report: unknownIds.length > 0 ? withoutKeys(report) : report, cases };
}

/** Why a failure is costly tells what the right answer was. */
function withoutKeys(report: Report): Report {
  return {
    ...report,
    disputes: report.disputes.map(withoutKey),
    costlyFailures: report.costlyFailures.map((one) => ({ ...one, reasons: [KEY_WITHHELD] })),
  };
}

function isSaturated({ byVariant }: CaseResult): boolean {
  return (
    byVariant.size > 1 && [...byVariant.values()].every(({ passed, scored }) => passed === scored)
  );
}

export interface ReportOptions extends OpenOptions, ScoreOptions {}

/** Verifies the dataset, grades what code can, and sums up each variant. `reference` is `D` or `D@vN`. */
export async function report(
  workspace: Workspace,
  reference: string,
  options: ReportOptions = {},
): Promise<Report> {
  const dataset = await openForGrading(workspace, reference, options);
  return (await scoreDataset(workspace, dataset, options)).report;
}
