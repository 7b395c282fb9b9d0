import { isDeepStrictEqual } from "node:util";
import type { ResolutionEffects, ResolutionPreview } from "../../../schemas/resolving.ts";
import { readingOnce, type Workspace } from "../../base/workspace.ts";
import type { Flip } from "../../../schemas/flip.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import { casesById, isWithheld, type VerifiedDataset } from "../../dataset/cases.ts";
import {
  flipsSince,
  gradeCases,
  isPending,
  withVariantNames,
  type GradedCase,
} from "../../grading/grades.ts";
import { withRevision } from "../../grading/wording.ts";
import { countedStore, countedVariants } from "../../running/runs.ts";
import { drawnChanges } from "./drawn-changes.ts";
import { supportRequests } from "./evidence.ts";
import { propose, summaryOf, type Proposal } from "./proposal.ts";
import type { ResolutionRequest } from "./request.ts";

/**
 * What `resolveCases` would sign, write and flip, with the same refusals. It needs no key and
 * changes no file of the dataset or its records. Pass its `hash` as `expect` to sign just this.
 */
export async function previewResolutions(
  opened: Workspace,
  dataset: string,
  requests: readonly ResolutionRequest[],
  { expect }: { expect?: string } = {},
): Promise<ResolutionPreview> {
  const workspace = readingOnce(opened);
  const supported = await supportRequests(workspace, dataset, requests);
  const proposal = await propose(workspace, dataset, supported.requests, { expect });
  return previewOf(proposal, await assess(workspace, proposal));
}

export function previewOf(proposal: Proposal, { effects }: Assessment): ResolutionPreview {
  const { dataset, after, decisions, files } = proposal;
  // A case whose drop is undone is only among those afterwards.
  const restored = casesById(after);
  const contents = decisions.map(
    ({ placed, resolution }) => (placed ?? restored.get(resolution.case))?.content,
  );
  const attacks = decisions.flatMap(({ labelling: { attack, otherAttacks } = {} }) =>
    attack && otherAttacks ? [[attack, otherAttacks] as const] : [],
  );
  return {
    ...summaryOf(proposal),
    resolutions: decisions.map(({ resolution }, at) => withRevision(resolution, contents[at])),
    hash: dataset.snapshot.hash,
    removed: files.filter(({ bytes }) => !bytes).map(({ path }) => path),
    undone: decisions.flatMap(({ undone = [] }, at) =>
      undone.map(({ statement, ...rest }) => withRevision(rest, contents[at])),
    ),
    newAttacks: [...new Map(attacks)].map(([name, known]) => ({ name, known })),
    ...drawnChanges(proposal),
    tasks: contents.map((content) => content?.task.input ?? ""),
    ...effects,
    flips: decisions.length > 0 ? effects.flips : [],
  };
}

/** By case, the criterion keys from which its flips count. */
type Baselines = Map<string, Hash[]>;

export interface Assessment {
  effects: ResolutionEffects;
  /** To be stored before the files are written, and afterwards. */
  baselines: { before: Baselines; after: Baselines };
  /** Of the runs that were graded. See `runsStamp`. */
  stamp: string;
}

/** Grades the affected cases before and after a proposal. It moves no baseline, and asks no judge. */
export async function assess(workspace: Workspace, proposal: Proposal): Promise<Assessment> {
  const { dataset, affected, decisions } = proposal;
  const store = await countedStore(workspace, dataset);
  const wanted = new Set(affected);
  const grade = (state: VerifiedDataset): AsyncIterable<GradedCase> => {
    const cases = state.environments
      .filter((environment) => !isWithheld(environment))
      .flatMap((environment) => environment.cases.filter(({ caseId }) => wanted.has(caseId)));
    return gradeCases(workspace, state, cases, { runsModules: true });
  };

  const before = await store.baselines(dataset.name, affected);
  // With nothing left to decide, as after a crash, flips count from the last grading.
  const since = new Map(before);
  for await (const graded of decisions.length > 0 ? grade(dataset) : []) {
    since.set(graded.placed.caseId, graded.criterionKeys);
    moveBaseline(before, graded);
  }

  const after = new Map(before);
  const flips: Flip[] = [];
  const waiting: Omit<ResolutionEffects, "flips"> = { pending: 0, awaitingLabels: 0 };
  for await (const graded of grade(proposal.after)) {
    const keys = since.get(graded.placed.caseId);
    if (keys) flips.push(...flipsSince(keys, graded));
    if (graded.runs.length === 0 && !isDeepStrictEqual(keys, graded.criterionKeys))
      waiting.untested = (waiting.untested ?? 0) + 1;
    waiting.pending += graded.runs.filter(isPending).length;
    waiting.awaitingLabels += graded.runs.filter(({ grades }) =>
      grades.some(({ outcome, metrics }) => outcome === "unsettled" && metrics?.unknownHits),
    ).length;
    moveBaseline(after, graded);
  }
  return {
    effects: { flips: await withVariantNames(store, dataset.name, flips), ...waiting },
    baselines: { before, after },
    stamp: await runsStamp(workspace, proposal),
  };
}

/** Differs once a run or a grade has arrived, or other variants count. */
export async function runsStamp(workspace: Workspace, { dataset }: Proposal): Promise<string> {
  const revision = await (await workspace.store()).revision();
  return JSON.stringify([revision, await countedVariants(workspace, dataset)]);
}

/** A pending run's flip is yet to be shown, and has to count from the same baseline. */
function moveBaseline(baselines: Baselines, { placed, criterionKeys, runs }: GradedCase): void {
  if (!baselines.has(placed.caseId) || !runs.some(isPending))
    baselines.set(placed.caseId, criterionKeys);
}
