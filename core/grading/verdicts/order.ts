import type { JudgeOrder } from "../../../schemas/pipeline.ts";
import { allCases, type VerifiedDataset } from "../../dataset/cases.ts";
import { keepSnapshot } from "../../dataset/integrity.ts";
import { countedStore, isSpent, readSpend } from "../../running/runs.ts";
import type { Workspace } from "../../base/workspace.ts";
import { openQuestions } from "./tally.ts";
import { plannedJudge, requireJudge } from "../judges/planned.ts";

/** An order for the verdicts that a dataset lacks. None if it lacks none, or nothing may be spent. */
export async function orderVerdicts(
  workspace: Workspace,
  dataset: VerifiedDataset,
): Promise<JudgeOrder | undefined> {
  const judge = await plannedJudge(workspace, dataset);
  if (!judge) return undefined;
  const { name, snapshot } = dataset;
  const store = await countedStore(workspace, dataset);
  const first = await openQuestions({
    store,
    dataset: name,
    judge,
    cases: allCases(dataset),
  }).next();
  if (first.done) return undefined;
  const { pin } = requireJudge(judge, dataset.environments);
  if (isSpent(await readSpend(workspace))) return undefined;
  await keepSnapshot(store, snapshot);
  const { count } = await store.cancellations(name);
  return { dataset: name, snapshot: snapshot.hash, pin, cancellations: count };
}
