import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Dataset } from "../../dataset/loading/dataset.ts";
import { externalMatcher } from "../../dataset/integrity/external.ts";
import { GroundsealError } from "../../base/errors.ts";
import { listTree } from "../../base/git/objects.ts";
import {
  commitOf,
  isAncestor,
  openRepository,
  type Repository,
} from "../../base/git/repository.ts";
import { git } from "../../base/git/run-git.ts";
import { compareCommitted } from "../../dataset/integrity/committed.ts";
import { recordsPath, tagName } from "../../base/workspace/layout.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { findTarget, type Target, type TargetOptions } from "./target.ts";
import { refuseIgnoredFiles } from "./contents.ts";

/** One version of a dataset, on its way into git. */
export interface Release {
  workspace: Workspace;
  repository: Repository;
  dataset: Dataset;
  version: number;
}

const REVIEW_TRAILER = "Review-Branch: ";

export function tagOf({ dataset, version }: Release): string {
  return tagName(dataset.name, version);
}

export function releaseMessage({ dataset, version }: Release): string {
  return `Pin ${dataset.name} version ${version}\n\nDataset-Hash: ${dataset.snapshot.hash}\n`;
}

export function tagMessage(release: Release, { isCurrent, branch }: Target): string {
  return releaseMessage(release) + (isCurrent ? "" : `${REVIEW_TRAILER}${branch}\n`);
}

/** Reads a tree back from git, and lists the dataset's paths where it departs from the pinned hashes. */
export async function departures(
  { repository, dataset }: Release,
  tree: string,
): Promise<string[]> {
  const { problems, absent } = await compareCommitted(
    repository,
    tree,
    dataset.name,
    dataset.snapshot.files,
  );
  const isExternal = externalMatcher(dataset.environments);
  return [...problems.map(({ path }) => path), ...absent.filter((path) => !isExternal(path))];
}

/** The commit that an earlier attempt tagged. A tag of this name that holds anything else is refused. */
async function earlierCommit(release: Release): Promise<string | undefined> {
  const tag = tagOf(release);
  const commit = await commitOf(release.repository, `refs/tags/${tag}`);
  if (!commit) return undefined;
  if ((await holdsPin(release, commit)) && (await departures(release, commit)).length === 0)
    return commit;
  throw new GroundsealError(
    "not-allowed",
    `the tag ${tag} exists already, and does not hold this pin of ${release.dataset.name}.`,
    `If someone else pinned version ${release.version}, pull their work first. If the tag is a mistake, delete it with \`git tag -d ${tag}\`.`,
  );
}

async function holdsPin(
  { workspace, repository, dataset, version }: Release,
  commit: string,
): Promise<boolean> {
  const folder = recordsPath(dataset.name, `v${version}`);
  return (await listTree(repository, commit, [folder])).some(
    ({ path }) => path.startsWith(`${folder}/pin-`) && existsSync(join(workspace.root, path)),
  );
}

/** A version that was meant for review stays on its branch, even if a retry forgets to name it. */
async function awaitedReviewBranch(release: Release, tagged: string): Promise<string | undefined> {
  const { repository } = release;
  const message = await git(repository.top, [
    "tag",
    "--list",
    "--format=%(contents)",
    tagOf(release),
  ]);
  const trailer = message.split("\n").find((line) => line.startsWith(REVIEW_TRAILER));
  const branch = trailer?.slice(REVIEW_TRAILER.length);
  if (!branch || !(await commitOf(repository, `refs/heads/${branch}`))) return undefined;
  const head = await commitOf(repository, "HEAD");
  return head && (await isAncestor(repository, tagged, head)) ? undefined : branch;
}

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
