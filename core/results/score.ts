import type { Dispute } from "../../schemas/dispute.ts";
import type { Hash } from "../../schemas/primitives.ts";
import type { CaseList, CostlyFailure, Report } from "../../schemas/report.ts";
import type { Variant } from "../../schemas/run.ts";
import { currentDisputes } from "../audit/open-disputes.ts";
import { allCases, criteriaHash, type VerifiedDataset } from "../dataset/dataset.ts";
import { gradeCases, type GradedCase, type GradingOptions } from "../grading/grade-cases.ts";
import type { VerifyOptions } from "../integrity/verify.ts";
import { summariseJudge } from "../judges/summary.ts";
import { followEdits } from "../runs/lineup.ts";
import { sum } from "../system/collections.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { caseResultOf, type CaseResult } from "./case-result.ts";
import { costlyFailuresOf } from "./costly.ts";
import { heldBackIds, unknownHeldBackIds } from "./held-back.ts";
import { leaderboard } from "./leaderboard.ts";
import { splitsOf } from "./splits.ts";
import { tallyCase, type Tally } from "./tally.ts";

export type { CaseOutcome, CaseResult } from "./case-result.ts";

export interface ScoreOptions
  extends Pick<VerifyOptions, "signers">, Pick<GradingOptions, "onProgress"> {
  /** Project cost and time to this many runs. */
  volume?: number;
}

export interface Scored {
  report: Report;
  /** In the dataset's order. Unlike the report, they include the held-back cases. */
  cases: CaseResult[];
}

interface Gathered {
  cases: CaseResult[];
  tallies: Map<Hash, Tally>;
  costly: CostlyFailure[];
  stale: number;
}

/** Grades what code can, and sums up each variant and each case. */
export async function scoreDataset(
  workspace: Workspace,
  dataset: VerifiedDataset,
  { signers, onProgress, volume }: ScoreOptions = {},
): Promise<Scored> {
  const {
    name,
    plan,
    snapshot: { hash, pin = null },
  } = dataset;
  const { rounds } = plan;
  const placed = allCases(dataset);
  const hidden = heldBackIds(plan, placed);
  const store = await workspace.store();
  await followEdits(workspace, name);

  const lineup = await store.variants(name);
  const graded = gradeCases(workspace, dataset, placed, { runsModules: true, onProgress });
  const { cases, tallies, costly, stale } = await gather(graded, lineup, rounds, hidden);
  const judge = await summariseJudge(workspace, dataset, signers);
  const judging = await store.spending({ dataset: name, purpose: "judge" });
  const disputes = await currentDisputes(workspace, dataset);
  const open = disputes.filter(({ state }) => state === "open");
  const shown = open.filter((dispute) => !givesAway(dispute, hidden));
  const waived = new Set(disputes.filter(({ state }) => state === "waived").map((one) => one.case));
  const variants = leaderboard(lineup, { cases, tallies, rounds, waived, volume });

  const report: Report = {
    dataset: name,
    hash,
    provisional: pin === null || Boolean(judge?.doubts.length),
    pin,
    criteriaHash: criteriaHash(placed),
    judge,
    cases: cases.length,
    rounds,
    stale,
    variants,
    disputes: shown,
    costlyFailures: costly
      .filter((one) => !hidden.has(one.case))
      .sort((left, right) => right.failures - left.failures),
    splits: splitsOf(placed, cases, variants),
    saturated: listOf(cases.filter(isSaturated)),
    waived: listOf(cases.filter((result) => waived.has(result.case))),
    heldBack: {
      cases: hidden.size,
      disputes: open.length - shown.length,
      costlyFailures: sum(costly.map((one) => (hidden.has(one.case) ? one.failures : 0))),
      unknownIds: unknownHeldBackIds(plan, placed),
    },
    volume: volume ?? null,
    judgeSpend: { usd: judging.usd, unpriced: judging.unpricedCalls },
  };
  return { report, cases };
}

/** Keeps a few numbers of each case as it streams past, and none of its runs. */
async function gather(
  stream: AsyncIterable<GradedCase>,
  variants: readonly Variant[],
  rounds: number,
  hidden: ReadonlySet<string>,
): Promise<Gathered> {
  const gathered: Gathered = { cases: [], tallies: new Map(), costly: [], stale: 0 };
  for await (const graded of stream) {
    tallyCase(gathered.tallies, graded, rounds);
    gathered.cases.push(caseResultOf(graded, hidden.has(graded.placed.caseId)));
    gathered.costly.push(...costlyFailuresOf(graded, variants));
    gathered.stale += graded.stale;
  }
  return gathered;
}

/** A dispute over conflicting keys also names the other case, and gives its key. */
function givesAway({ case: id, kind, reason }: Dispute, hidden: ReadonlySet<string>): boolean {
  return (
    hidden.has(id) ||
    (kind === "conflicting-keys" &&
      [...hidden].some((other) => reason.startsWith(`Case ${other} `)))
  );
}

function isSaturated({ byVariant }: CaseResult): boolean {
  return (
    byVariant.size > 1 && [...byVariant.values()].every(({ passed, scored }) => passed === scored)
  );
}

function listOf(cases: readonly CaseResult[]): CaseList {
  const shown = cases.filter(({ isHeldBack }) => !isHeldBack);
  return { count: cases.length, cases: shown.map((result) => result.case) };
}
