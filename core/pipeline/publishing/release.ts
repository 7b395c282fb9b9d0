import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Dataset } from "../../dataset/cases.ts";
import {
  compareCommitted,
  externalMatcher,
  findCommitted,
  type Committed,
} from "../../dataset/integrity.ts";
import { GroundsealError } from "../../base/errors.ts";
import { allInOrder } from "../../base/values.ts";
import {
  askGit,
  commitOf,
  git,
  isAncestor,
  listTree,
  openRepository,
  readConfig,
  recordsPath,
  tagName,
  tryGit,
  type Repository,
  type Workspace,
} from "../../base/workspace.ts";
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
  const { name, snapshot } = dataset;
  return departuresIn(await compareCommitted(repository, tree, name, snapshot.files), dataset);
}

function departuresIn({ problems, absent }: Committed, dataset: Dataset): string[] {
  const isExternal = externalMatcher(dataset.environments);
  return [...problems.map(({ path }) => path), ...absent.filter((path) => !isExternal(path))];
}

/** The commit that an earlier attempt tagged. A tag of this name that holds anything else is refused. */
async function earlierCommit(release: Release): Promise<string | undefined> {
  const tag = tagOf(release);
  const commit = await commitOf(release.repository, `refs/tags/${tag}`);
  if (!commit) return undefined;
  if (await holdsRelease(release, commit)) return commit;
  throw new GroundsealError(
    "not-allowed",
    `the tag ${tag} exists already, and does not hold this pin of ${release.dataset.name}.`,
    `If someone else pinned version ${release.version}, pull their work first. If the tag is a mistake, delete it with \`git tag -d ${tag}\`.`,
  );
}

/** Whether a commit has this version's pin and files, wherever the workspace's folder then was. */
export async function holdsRelease(release: Release, commit: string): Promise<boolean> {
  const { workspace, repository, dataset, version } = release;
  const committed = await findCommitted(repository, commit, dataset.name, dataset.snapshot.files);
  if (departuresIn(committed, dataset).length > 0) return false;
  const folder = recordsPath(dataset.name, `v${version}`);
  return (await listTree(committed.place, commit, [folder])).some(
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
  const review = branch ?? (tagged && (await awaitedReviewBranch(release, tagged)));
  const [, target] = await allInOrder([
    tagged ? undefined : refuseIgnoredFiles(workspace, dataset),
    findTarget(repository, { branch: review, remote }),
  ]);
  const isCommitted = tagged && target.base && (await isAncestor(repository, tagged, target.base));
  return { ...release, target, tagged, committed: isCommitted ? target.base : undefined };
}

/** Names the git locks that a release holds, so that the next attempt can clear up after a crash. */
export function lockNote(workspace: Workspace): string {
  return join(workspace.stateFolder, "locks", "git-files");
}

interface TargetOptions {
  /** A review branch to commit to and push, in place of the current branch. */
  branch?: string;
  remote?: string;
}

interface Target {
  branch: string;
  remote: string | null;
  /** Whether it is the branch that the work tree has checked out. */
  isCurrent: boolean;
  /** Where the branch is now, if it exists. */
  tip: string | undefined;
  /** The commit to build on. A new repository has none. */
  base: string | undefined;
}

async function findTarget(repository: Repository, options: TargetOptions): Promise<Target> {
  const head = await askGit(repository.top, ["symbolic-ref", "--quiet", "HEAD"]);
  const current = head?.replace(/^refs\/heads\//, "");
  const branch = options.branch ?? current;
  if (branch === undefined) {
    throw new GroundsealError("usage", "No branch is checked out, so there is none to commit to.", [
      "Finish the rebase if one is under way, or switch to a branch.",
      { kind: "give", input: "branch" },
    ]);
  }
  const isCurrent = branch === current;
  if (!isCurrent) await checkReviewBranch(repository, branch);

  const [, remote, tip] = await allInOrder([
    isCurrent ? refuseDuringMerge(repository) : undefined,
    findRemote(repository, options.remote, current),
    commitOf(repository, `refs/heads/${branch}`),
  ]);
  const fetched = remote === null || isCurrent ? undefined : `refs/remotes/${remote}/${branch}`;
  const base =
    tip ??
    (fetched && (await commitOf(repository, fetched))) ??
    (await commitOf(repository, "HEAD"));
  return { branch, remote, isCurrent, tip, base };
}

async function refuseDuringMerge(repository: Repository): Promise<void> {
  if (!(await commitOf(repository, "MERGE_HEAD"))) return;
  throw new GroundsealError(
    "out-of-order",
    "a merge is under way in this repository.",
    "Finish it with `git commit`, or give it up with `git merge --abort`.",
  );
}

async function checkReviewBranch({ top }: Repository, branch: string): Promise<void> {
  const { status } = await tryGit(top, ["check-ref-format", `refs/heads/${branch}`]);
  if (status !== 0 || /^(-|HEAD$|@$)/.test(branch)) {
    throw new GroundsealError(
      "usage",
      `${JSON.stringify(branch)} is not a name that git allows for a branch.`,
      "Choose one such as review/triage.",
    );
  }
  const workTrees = await git(top, ["worktree", "list", "--porcelain"]);
  if (!workTrees.split("\n").includes(`branch refs/heads/${branch}`)) return;
  throw new GroundsealError(
    "usage",
    `The branch ${branch} is checked out in another work tree.`,
    "Name another branch.",
  );
}

/** The remote that `git push` would choose, or the only one. */
async function findRemote(
  { top }: Repository,
  named: string | undefined,
  current = "",
): Promise<string | null> {
  const remotes = (await git(top, ["remote"])).split("\n").filter(Boolean);
  if (named === undefined && remotes.length <= 1) return remotes[0] ?? null;
  const settings = [
    `branch.${current}.pushRemote`,
    "remote.pushDefault",
    `branch.${current}.remote`,
  ];
  const wanted =
    named === undefined
      ? [...(await Promise.all(settings.map((key) => readConfig(top, key)))), "origin"]
      : [named];
  const remote = wanted.find((name) => name !== undefined && remotes.includes(name));
  if (remote !== undefined) return remote;
  throw new GroundsealError(
    "usage",
    named === undefined
      ? "This repository has several remotes, and none is the default."
      : `This repository has no remote ${JSON.stringify(named)}.`,
    remotes.length > 0
      ? [{ kind: "give", input: "remote", choices: remotes }]
      : "Add it with `git remote add NAME URL`.",
  );
}
