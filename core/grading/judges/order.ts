import type { JudgeOrder } from "../../../schemas/pipeline.ts";
import { allCases, type VerifiedDataset } from "../../dataset/loading/dataset.ts";
import { keepSnapshot } from "../../dataset/integrity/snapshot.ts";
import { isSpent, readSpend } from "../../running/runs/budget.ts";
import { followEdits } from "../../running/runs/lineup.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { openQuestions } from "./docket.ts";
import { plannedJudge, requireJudge } from "./planned.ts";

/** An order for the verdicts that a dataset lacks. None if it lacks none, or nothing may be spent. */
export async function orderVerdicts(
  workspace: Workspace,
  dataset: VerifiedDataset,
): Promise<JudgeOrder | undefined> {
  const judge = await plannedJudge(workspace, dataset);
  if (!judge) return undefined;
  const { name, snapshot } = dataset;
  // Nothing is paid for the runs of a variant that has been edited since.
  await followEdits(workspace, dataset);
  const store = await workspace.store();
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
