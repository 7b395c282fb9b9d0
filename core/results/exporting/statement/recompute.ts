import type { Hash } from "../../../../schemas/primitives.ts";
import { SignedScores, type ResultsClaims } from "../../../../schemas/results-statement.ts";
import { allCases, type VerifiedDataset } from "../../../dataset/cases.ts";
import { GroundsealError } from "../../../base/errors.ts";
import { gradeCases } from "../../../grading/grades.ts";
import { pinnedSnapshot } from "../../../dataset/integrity.ts";
import { plannedJudge, tallyVerdicts } from "../../../grading/judges.ts";
import { scoreDataset, type ReportOptions } from "../../scores/score.ts";
import { countedStore, makeRun } from "../../../running/runs.ts";
import { contentKey, sha256 } from "../../../base/data.ts";
import { readingOnce, type Workspace } from "../../../base/workspace.ts";
import { storedRun } from "../../traces/stored-run.ts";
import { loadValidDataset } from "../../../grading/datasets.ts";
import type { Versioned } from "../../../grading/checks.ts";

export type RecomputeOptions = Pick<ReportOptions, "expect" | "signers" | "onProgress">;

export interface Recomputed {
  claims: ResultsClaims;
  /** Why the results are provisional though the files are pinned, if they are. */
  doubts: string[];
  /** The dataset's checks that were ever mended, by name. */
  checks: ReadonlyMap<string, Versioned>;
}

/** The results of a pinned dataset, with every grade that code decides computed afresh. */
export async function recompute(
  opened: Workspace,
  reference: string,
  { expect, signers, onProgress }: RecomputeOptions,
): Promise<Recomputed> {
  const workspace = readingOnce(opened);
  const snapshot = await pinnedSnapshot(workspace, reference, { expect, signers });
  const dataset = await loadValidDataset(snapshot);
  const { runs, checks } = await regrade(workspace, dataset, onProgress);
  const { report: summary } = await scoreDataset(workspace, dataset, { signers });
  const variants = summary.variants.map((variant) => {
    const own = runs.get(variant.hash) ?? [];
    if (own.length !== variant.runs) throw runsArrived(dataset.name);
    return SignedScores.parse({ ...variant, runsDigest: contentKey("runs", own.sort()) });
  });
  const claims: ResultsClaims = {
    kind: "results",
    dataset: dataset.name,
    version: snapshot.pin.version,
    datasetHash: snapshot.hash,
    judge: await judgeClaim(workspace, dataset),
    checks: Object.fromEntries([...checks].map(([name, { version }]) => [name, version])),
    cases: summary.cases,
    rounds: summary.rounds,
    variants,
  };
  return { claims, checks, doubts: summary.judge?.doubts ?? [] };
}

/** Names each variant's counted runs by the bytes in the store, not only by the ids beside them. */
async function regrade(
  workspace: Workspace,
  dataset: VerifiedDataset,
  onProgress: RecomputeOptions["onProgress"],
): Promise<{ runs: Map<Hash, string[]>; checks: Recomputed["checks"] }> {
  const store = await countedStore(workspace, dataset);
  const names = new Map<Hash, string[]>();
  const checks = new Map<string, Versioned>();
  const options = { fresh: true, runsModules: true, onProgress };
  for await (const { runs, graders } of gradeCases(
    workspace,
    dataset,
    allCases(dataset),
    options,
  )) {
    for (const { criterion, grader } of graders)
      if (grader.mended) checks.set(criterion.check, grader);
    for (const { serial, variantHash } of runs) {
      const run = await storedRun(store, serial);
      const own = names.get(variantHash) ?? [];
      own.push(sha256(`${run.id} ${makeRun(run, run).id} ${JSON.stringify(run.account ?? null)}`));
      names.set(variantHash, own);
    }
  }
  return { runs: names, checks };
}

async function judgeClaim(
  workspace: Workspace,
  dataset: VerifiedDataset,
): Promise<ResultsClaims["judge"]> {
  const judge = await plannedJudge(workspace, dataset);
  if (judge?.pin === undefined) return null;
  const store = await countedStore(workspace, dataset);
  const { digest } = await tallyVerdicts({
    store,
    dataset: dataset.name,
    judge,
    cases: allCases(dataset),
  });
  return { name: judge.name, pin: judge.pin, verdicts: digest };
}

function runsArrived(dataset: string): GroundsealError {
  return new GroundsealError(
    "changed",
    `runs of ${dataset} arrived while its results were computed.`,
    "Repeat the command once the runs have ended.",
  );
}
