import { GroundsealError } from "../../base/errors.ts";
import { commitOf, readConfig, type Repository } from "../../base/git/repository.ts";
import { askGit, git, tryGit } from "../../base/git/run-git.ts";

export interface TargetOptions {
  /** A review branch to commit to and push, in place of the current branch. */
  branch?: string;
  remote?: string;
}

export interface Target {
  branch: string;
  remote: string | null;
  /** Whether it is the branch that the work tree has checked out. */
  isCurrent: boolean;
  /** Where the branch is now, if it exists. */
  tip: string | undefined;
  /** The commit to build on. A new repository has none. */
  base: string | undefined;
}

export async function findTarget(repository: Repository, options: TargetOptions): Promise<Target> {
  const head = await askGit(repository.top, ["symbolic-ref", "--quiet", "HEAD"]);
  const current = head?.replace(/^refs\/heads\//, "");
  const branch = options.branch ?? current;
  if (branch === undefined) {
    throw new GroundsealError(
      "usage",
      "No branch is checked out, so there is none to commit to.",
      "Finish the rebase if one is under way, switch to a branch, or name one with --branch.",
    );
  }
  const isCurrent = branch === current;
  await (isCurrent ? refuseDuringMerge(repository) : checkReviewBranch(repository, branch));

  const remote = await findRemote(repository, options.remote, current);
  const tip = await commitOf(repository, `refs/heads/${branch}`);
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
      ? `Choose one with --remote: ${remotes.join(", ")}.`
      : "Add it with `git remote add NAME URL`.",
  );
}
