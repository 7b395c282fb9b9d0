import type { Flip, Grading } from "../../schemas/grading.ts";
import type { Hash } from "../../schemas/primitives.ts";
import { environmentNamed, requireValid, type VerifiedDataset } from "../dataset/dataset.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { gradeCases, gradesUnder, type GradedCase, type GradingOptions } from "./grade-cases.ts";
import { verdictOf } from "./verdict.ts";

export interface DatasetGradingOptions extends GradingOptions {
  /** By default, all of them. */
  environments?: readonly string[];
  /** False for a version read from its tag, which is no step in the dataset's editing. */
  tracksFlips?: boolean;
}

/** Grades what the store lacks, and tells which verdicts changed since this was last called. */
export async function gradeDataset(
  workspace: Workspace,
  dataset: VerifiedDataset,
  options: DatasetGradingOptions = {},
): Promise<Grading> {
  const { hash, pin } = dataset.snapshot;
  const { tracksFlips = pin?.superseded !== true } = options;
  const environments =
    options.environments?.map((name) => environmentNamed(dataset, name)) ?? dataset.environments;
  requireValid(environments);
  const cases = environments.flatMap((environment) => environment.cases);
  const caseIds = cases.map(({ caseId }) => caseId);

  const store = await workspace.store();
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
    if (baseline?.join() !== criterionKeys.join()) movedBaselines.set(placed.caseId, criterionKeys);
  }

  const names = new Map((await store.variants(dataset.name)).map((one) => [one.hash, one.name]));
  // Last, so that a crash loses no flip: the next call finds it again.
  if (tracksFlips && movedBaselines.size > 0)
    await store.setBaselines(dataset.name, movedBaselines);
  return {
    hash,
    provisional: pin === undefined,
    ...counts,
    flips: flips.map((flip) => ({ ...flip, variant: names.get(flip.variant) ?? flip.variant })),
  };
}

/** Variants are given by their hash. A run that was never graded under the baseline cannot flip. */
function flipsSince(baseline: readonly Hash[], { placed, runs }: GradedCase): Flip[] {
  return runs.flatMap(({ earlier, verdict: to, variantHash: variant, round }) => {
    const before = gradesUnder(baseline, earlier);
    const from = before ? verdictOf(before) : to;
    return from === to ? [] : [{ case: placed.caseId, variant, round, from, to }];
  });
}
