import type { Hash } from "../../schemas/primitives.ts";
import type { Report } from "../../schemas/report.ts";
import { openDisputes } from "../audit/open-disputes.ts";
import { allCases, criteriaHash } from "../dataset/dataset.ts";
import { gradeCases, type GradingOptions } from "../grading/grade-cases.ts";
import { openForGrading, type OpenOptions } from "../grading/open-for-grading.ts";
import { summariseJudge } from "../judges/summary.ts";
import { followEdits } from "../runs/lineup.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { leaderboard } from "./leaderboard.ts";
import { tallyCase, type Tally } from "./tally.ts";

export interface ReportOptions extends OpenOptions, Pick<GradingOptions, "onProgress"> {}

/** Verifies the dataset, grades what code can, and sums up each variant. `reference` is `D` or `D@vN`. */
export async function report(
  workspace: Workspace,
  reference: string,
  options: ReportOptions = {},
): Promise<Report> {
  const dataset = await openForGrading(workspace, reference, options);
  const { hash, pin = null } = dataset.snapshot;
  const { rounds } = dataset.plan;
  const cases = allCases(dataset);
  const store = await workspace.store();
  await followEdits(workspace, dataset.name);

  const tallies = new Map<Hash, Tally>();
  let stale = 0;
  for await (const graded of gradeCases(workspace, dataset, cases, {
    runsModules: true,
    onProgress: options.onProgress,
  })) {
    tallyCase(tallies, graded, rounds);
    stale += graded.stale;
  }
  const judge = await summariseJudge(workspace, dataset, options.signers);
  return {
    dataset: dataset.name,
    hash,
    provisional: pin === null || Boolean(judge?.doubts.length),
    pin,
    criteriaHash: criteriaHash(cases),
    judge,
    cases: cases.length,
    rounds,
    stale,
    variants: leaderboard(await store.variants(dataset.name), tallies, cases.length * rounds),
    disputes: await openDisputes(workspace, dataset),
  };
}
