import { join } from "node:path";
import type { Dataset } from "../../dataset/loading/dataset.ts";
import { isAncestor, openRepository } from "../../base/git/repository.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { refuseIgnoredFiles } from "./ignored.ts";
import { findTarget, type Target, type TargetOptions } from "./target.ts";
import { awaitedReviewBranch, earlierCommit, type Release } from "./version-tag.ts";

export interface ReleaseOptions extends TargetOptions {
  version: number;
}

export interface PreparedRelease extends Release {
  target: Target;
  /** The commit that an earlier attempt tagged. */
  tagged: string | undefined;
  /** The target's base, if that has the tagged commit behind it, so that nothing is left to commit. */
  committed: string | undefined;
}

/** Finds out how far a version has got, and refuses whatever would stop it later. Changes nothing. */
export async function prepareRelease(
  workspace: Workspace,
  dataset: Dataset,
  { version, branch, remote }: ReleaseOptions,
): Promise<PreparedRelease> {
  const repository = await openRepository(workspace.root);
  const release = { workspace, repository, dataset, version };
  const tagged = await earlierCommit(release);
  if (!tagged) await refuseIgnoredFiles(workspace, dataset);
  const target = await findTarget(repository, {
    branch: branch ?? (tagged && (await awaitedReviewBranch(release, tagged))),
    remote,
  });
  const isCommitted = tagged && target.base && (await isAncestor(repository, tagged, target.base));
  return { ...release, target, tagged, committed: isCommitted ? target.base : undefined };
}

/** Names the git locks that a release holds, so that the next attempt can clear up after a crash. */
export function lockNote(workspace: Workspace): string {
  return join(workspace.stateFolder, "locks", "git-files");
}
