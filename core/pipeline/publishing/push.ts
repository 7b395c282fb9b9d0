import { GroundsealError } from "../../base/errors.ts";
import {
  commitOf,
  git,
  isAncestor,
  SETTINGS_FILE,
  tagName,
  tryGit,
  withNotedLocks,
  type Repository,
} from "../../base/workspace.ts";
import { plural, shellWord } from "../../base/values.ts";
import { holdsRelease, lockNote, tagOf, type PreparedRelease } from "./release.ts";
import { silenceLimit } from "./unattended.ts";

/** Git's advice and its progress. */
const NO_CAUSE =
  /^hint:|^(remote: )?((Enumerating|Counting|Compressing|Writing) objects|Resolving deltas|Delta compression|Total \d)/;

/** The commit behind each of this dataset's tags on a remote. Nothing, if it cannot be reached. */
export async function remoteTags(
  release: PreparedRelease,
  remote: string,
): Promise<Map<string, string> | undefined> {
  const pattern = `refs/tags/${release.dataset.name}/v*`;
  const { status, stdout } = await reach(release, remote, ["ls-remote", "--tags"], [pattern]);
  if (status !== 0) return undefined;
  // An annotated tag is listed twice, the second time with `^{}` and its commit.
  const listed = stdout.matchAll(/^(\w+)\trefs\/tags\/([^\n^]+)/gm);
  return new Map([...listed].map(([, commit = "", tag = ""]) => [tag, commit]));
}

/** Takes the remote's tag if it holds this very pin, as in a clone that was made without that tag. */
export async function adoptTag(
  release: PreparedRelease,
  remote: string,
  commit: string,
): Promise<void> {
  const { workspace, repository } = release;
  const reference = `refs/tags/${tagOf(release)}`;
  const fetch = async (refspec: string): Promise<void> => {
    const args = ["fetch", "--progress", "--no-tags"];
    const { status, stdout, stderr } = await reach(release, remote, args, [refspec]);
    if (status !== 0) throw pushFailed(release, remote, stdout, stderr);
  };
  await fetch(reference);
  if (!(await holdsRelease(release, commit))) throw versionTaken(release, remote);
  await withNotedLocks(repository, lockNote(workspace), [reference], () =>
    fetch(`+${reference}:${reference}`),
  );
}

export async function isOnAnyRemote({ top }: Repository, commit: string): Promise<boolean> {
  return (
    (await git(top, ["for-each-ref", "--count=1", `--contains=${commit}`, "refs/remotes"])) !== ""
  );
}

/** Pushes the branch and the tag, both or neither, with any earlier version's tag that never arrived. */
export async function pushRelease(
  release: PreparedRelease,
  remote: string,
  commit: string,
  theirs: ReadonlyMap<string, string> | undefined,
): Promise<void> {
  const { workspace, repository, target } = release;
  const tag = tagOf(release);
  const tags = theirs ? (await localTags(release)).filter((name) => !theirs.has(name)) : [tag];
  const tracking = `refs/remotes/${remote}/${target.branch}`;
  const fetched = await commitOf(repository, tracking);
  // After a squash merge, the remote's branch has the version without the tagged commit.
  const hasArrived = async (tip: string): Promise<boolean> =>
    (await isAncestor(repository, commit, tip)) || holdsRelease(release, tip);
  if (tags.length === 0 && fetched && (await hasArrived(fetched))) return;

  const references = [`refs/heads/${target.branch}`, ...tags.map((name) => `refs/tags/${name}`)];
  const refspecs = references.map((reference) => `${reference}:${reference}`);
  const args = ["push", "--atomic", "--porcelain", "--progress", "--no-follow-tags"];
  const { status, stdout, stderr } = await withNotedLocks(
    repository,
    lockNote(workspace),
    [tracking],
    () => reach(release, remote, args, refspecs),
  );
  if (status !== 0) throw pushFailed(release, remote, stdout, stderr);
}

/** A remote that hangs holds the dataset's lock, so git is ended if it is silent for too long. */
async function reach(
  release: PreparedRelease,
  remote: string,
  command: string[],
  references: string[],
): ReturnType<typeof tryGit> {
  const silentSeconds = await silenceLimit(release.workspace, release.dataset.name);
  const args = [...command, "--", remote, ...references];
  const result = await tryGit(release.repository.top, args, { silentSeconds });
  if (!silentSeconds || !result.fellSilent) return result;
  const cause = `git was silent for ${plural(silentSeconds, "second")}, and was stopped.`;
  const remedy = `Check that ${remote} answers and asks for no password, or raise \`remoteSeconds\` in ${SETTINGS_FILE}`;
  throw notPushed(release, remote, [cause], remedy);
}

async function localTags({ repository, dataset, version }: PreparedRelease): Promise<string[]> {
  const present = await git(repository.top, ["tag", "--list", `${dataset.name}/v*`]);
  const versions = Array.from({ length: version }, (_, index) => tagName(dataset.name, index + 1));
  return present.split("\n").filter((name) => versions.includes(name));
}

function pushFailed(
  release: PreparedRelease,
  remote: string,
  report: string,
  stderr: string,
): GroundsealError {
  const { branch, isCurrent } = release.target;
  const rejections = [...report.matchAll(/^!\t\S+:(\S+)\t(.*)$/gm)].map(
    ([, reference = "", reason = ""]) => `${reference} ${reason}`,
  );
  const said = stderr.split(/[\r\n]/).filter((line) => /^\S/.test(line) && !NO_CAUSE.test(line));
  const pull = `git pull --no-rebase ${shellWord(remote)} ${shellWord(branch)}`;
  const catchUp = isCurrent
    ? `Bring in the remote's commits with \`${pull}\``
    : `Merge the remote's commits into ${branch}, or choose a new branch`;
  const remedy = /\((fetch first|non-fast-forward)\)/.test(report)
    ? catchUp
    : "Put right what git reports";
  return notPushed(release, remote, [...rejections, ...said], remedy);
}

function notPushed(
  release: PreparedRelease,
  remote: string,
  causes: string[],
  remedy: string,
): GroundsealError {
  const { branch, isCurrent } = release.target;
  const review = !isCurrent && { branch: shellWord(branch) };
  return new GroundsealError(
    "push-failed",
    [
      `${tagOf(release)} is committed here, but the push to ${remote} failed.`,
      ...causes.map((cause) => `  ${cause.trim()}`),
    ].join("\n"),
    [`${remedy}.`, { kind: "push", dataset: release.dataset.name, ...review }],
  );
}

function versionTaken(release: PreparedRelease, remote: string): GroundsealError {
  const { version } = release;
  return new GroundsealError(
    "push-failed",
    `${remote} already has another ${tagOf(release)}: someone else pinned version ${version} first.`,
    `Theirs stands. In a fresh clone, make your changes again and certify them as version ${version + 1}.`,
  );
}
