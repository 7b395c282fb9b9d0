// What a command reads and checks before it moves a dataset on.
import { fromFailure, messageOf, toFailure } from "../core/base/errors.ts";
import type { Workspace } from "../core/base/workspace.ts";
import { refreshFingerprints } from "../core/environments/fingerprints.ts";
import { requireJudge } from "../core/grading/judges.ts";
import {
  currentFacts,
  refuseIgnoredFiles,
  situationOf,
  type Situation,
} from "../core/pipeline/certifying.ts";
import type { PipelineSetting } from "./advance.ts";

export async function look(workspace: Workspace, dataset: string): Promise<Situation> {
  const situation = situationOf(await currentFacts(workspace, dataset));
  await refuseIgnoredFiles(workspace, situation.dataset);
  return situation;
}

/** Takes up changes in remote evidence, as `look` takes up those in files. */
export async function lookAfresh(
  { workspace, listener }: PipelineSetting,
  dataset: string,
): Promise<Situation> {
  const situation = await look(workspace, dataset);
  const notices = await refreshFingerprints(workspace, situation.dataset).catch(
    (error: unknown) => {
      // A plan can be read without the service. Nothing after it goes on without a fingerprint.
      if (situation.standing.stage !== "plan" || toFailure(error).code !== "outage") throw error;
      return [`Warning: ${messageOf(error)}`];
    },
  );
  for (const notice of notices) listener.onNotice?.(notice);
  return notices.length > 0 ? look(workspace, dataset) : situation;
}

/** A variant or judge that cannot be used must not be left out of an audit in silence. */
export function requireRunnable({
  standing: { cannotRun, stage },
  judge,
  dataset,
}: Situation): void {
  if (stage === "push" || stage === "pinned") return;
  if (cannotRun) throw fromFailure(cannotRun);
  if (judge) requireJudge(judge, dataset.environments);
}
