import type { Flip } from "../../../schemas/flip.ts";
import type { Grading } from "../../../schemas/grading.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import { environmentNamed, requireValid, type VerifiedDataset } from "../../dataset/cases.ts";
import { readingOnce, type Workspace } from "../../base/workspace.ts";
import { flipsSince, isPending, withVariantNames } from "./flips.ts";
import { gradeCases, type GradingOptions } from "./grade-cases.ts";
import { countedStore } from "../../running/runs.ts";

export interface DatasetGradingOptions extends GradingOptions {
  /** By default, all of them. */
  environments?: readonly string[];
  /** False for a version read from its tag, which is no step in the dataset's editing. */
  tracksFlips?: boolean;
}

/** Grades what the store lacks, and tells which verdicts changed since this was last called. */
export async function gradeDataset(
  opened: Workspace,
  dataset: VerifiedDataset,
  options: DatasetGradingOptions = {},
): Promise<Grading> {
  const workspace = readingOnce(opened);
  const { hash, pin } = dataset.snapshot;
  const { tracksFlips = pin?.superseded !== true } = options;
  const environments =
    options.environments?.map((name) => environmentNamed(dataset, name)) ?? dataset.environments;
  requireValid(environments);
  const cases = environments.flatMap((environment) => environment.cases);
  const caseIds = cases.map(({ caseId }) => caseId);

  const store = await countedStore(workspace, dataset);
  const baselines = await store.baselines(dataset.name, tracksFlips ? caseIds : []);
  const movedBaselines = new Map<string, Hash[]>();
  const counts = { runs: 0, graded: 0, reused: 0, judgeCalls: 0, stale: 0 };
  const flips: Flip[] = [];

  for await (const graded of gradeCases(workspace, dataset, cases, {
    ...options,
    runsModules: true,
  })) {
    const { placed, criterionKeys, runs } = graded;
    const reused = runs.filter(({ isReused }) => isReused).length;
    counts.runs += runs.length;
    counts.reused += reused;
    counts.graded += runs.length - reused;
    counts.stale += graded.stale;

    const baseline = baselines.get(placed.caseId);
    if (baseline) for (const flip of flipsSince(baseline, graded)) flips.push(flip);
    // A pending run's flip is yet to be shown, and has to count from the same baseline.
    const stays = baseline && (baseline.join() === criterionKeys.join() || runs.some(isPending));
    if (!stays) movedBaselines.set(placed.caseId, criterionKeys);
  }

  const named = await withVariantNames(store, dataset.name, flips);
  // Last, so that a crash loses no flip: the next call finds it again.
  if (tracksFlips && movedBaselines.size > 0)
    await store.setBaselines(dataset.name, movedBaselines);
  return {
    hash,
    provisional: pin === undefined,
    ...counts,
    flips: named,
  };
}
