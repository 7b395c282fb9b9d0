import type { Criterion } from "../../../schemas/criterion.ts";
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
import { readOtherTries } from "./other-tries.ts";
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
export function scoreDataset(
  workspace: Workspace,
  dataset: VerifiedDataset,
  options: ScoreOptions = {},
): Promise<Scored> {
  return scoreAndList(workspace, dataset, options);
}

/** Makes rows of each case's runs. A workspace that remembers does so only for changed cases. */
export interface RunLister<Row> {
  purpose: string;
  rowsOf: (graded: GradedCase, unfinished: readonly UnfinishedRun[]) => readonly Row[];
  /** Is given each case's rows, in the dataset's order. */
  byCase: (readonly Row[])[];
}

export async function scoreAndList<Row>(
  opened: Workspace,
  dataset: VerifiedDataset,
  { volume, onCase, ...options }: ScoreOptions,
  lister?: RunLister<Row>,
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
  const allCriteria: Criterion[] = [];
  // Cases may share their truth.
  for (const { criteria } of new Set(placed.map(({ content }) => content.truth)))
    allCriteria.push(...criteria);
  const answers = countAnswers(dataset, allCriteria);
  const suites = suitesOf(allCriteria);
  const counters = await Promise.all(suites.flatMap((suite) => suite.counter?.(dataset) ?? []));
  let stale = 0;
  const { basis, hidden, unknownIds, cases, tallies } = await gather(workspace, dataset, options, {
    // Whoever is shown every case's runs needs them read.
    purpose: onCase || counters.length > 0 ? undefined : lister?.purpose,
    wanted: audit.wanted,
    async read(graded) {
      await audit.add(graded);
      for (const counter of counters) counter.add(graded);
      const ended = await unfinishedRuns(store, graded, storedVariants);
      onCase?.(
        graded,
        ended.filter(({ isRefusal }) => isRefusal).map(({ serial }) => serial),
        ended,
      );
      const failures = costlyFailuresOf(graded, storedVariants);
      // Most lists are empty, and to look at each would take longer than all else in `use`.
      return {
        failures: failures.length > 0 && failures,
        ended: ended.length > 0 && ended,
        stale: graded.stale,
        rows: lister?.rowsOf(graded, ended),
      };
    },
    use(read, { environment }, marks) {
      answers?.add(environment, marks);
      if (read.failures) costly.push(...read.failures);
      stale += read.stale;
      if (read.ended) unfinished.push(...read.ended);
      if (read.rows) lister?.byCase.push(read.rows);
    },
  });
  const judging = await store.spending({ dataset: name, purpose: "judge" });
  const disputes = await audit.disputes();
  const open = disputes.filter(({ state }) => state === "open");
  const shown = open.filter((dispute) => !hidden.has(dispute.case));
  const waived = new Set(disputes.filter(({ state }) => state === "waived").map((one) => one.case));
  const sheet = { cases, tallies, rounds, waived, volume, wrongTruths: basis.wrongTruths };
  const variants = leaderboard(storedVariants, sheet).map((variant) =>
    withUnfinished(variant, unfinished, hidden),
  );
  const withOtherTries = await readOtherTries(store, dataset, storedVariants);
  const unreadable = await unreadableVariants(workspace, dataset);
  const elsewhere = [
    ...(await runsFromElsewhere(workspace, dataset)),
    ...(await verdictsFromElsewhere(workspace, dataset)),
  ];

  let criteria: string | undefined;
  const report: Report = {
    ...basis,
    ...(plan.suite && { suite: plan.suite }),
    // The console never asks for it.
    get criteriaHash() {
      return (criteria ??= criteriaHash(placed));
    },
    cases: cases.length,
    rounds,
    stale,
    variants: variants.map(withOtherTries),
    ...(unreadable.length > 0 && { unreadableVariants: unreadable }),
    ...(elsewhere.length > 0 && { elsewhere }),
    disputes: shown,
    costlyFailures: costly
      .filter((one) => !hidden.has(one.case))
      .sort((left, right) => right.failures - left.failures),
    ...(answers && { answers: answers.rows(cases, variants) }),
    splits: splitsOf(placed, cases, variants),
    saturated: listCases(cases.filter(({ isSaturated }) => isSaturated)),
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
