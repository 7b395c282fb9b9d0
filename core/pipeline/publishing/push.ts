import { GroundsealError } from "../../base/errors.ts";
import {
  commitOf,
  git,
  isAncestor,
  tagName,
  tryGit,
  withNotedLocks,
  type Repository,
} from "../../base/workspace.ts";
import { shellWord } from "../../base/values.ts";
import { lockNote, tagOf, type PreparedRelease } from "./release.ts";

/** The commit behind each of this dataset's tags on a remote. Nothing, if it cannot be reached. */
export async function remoteTags(
  { repository, dataset }: PreparedRelease,
  remote: string,
): Promise<Map<string, string> | undefined> {
  const pattern = `refs/tags/${dataset.name}/v*`;
  const { status, stdout } = await tryGit(repository.top, [
    "ls-remote",
    "--tags",
    "--",
    remote,
    pattern,
  ]);
  if (status !== 0) return undefined;
  // An annotated tag is listed twice, the second time with `^{}` and its commit.
  const listed = stdout.matchAll(/^(\w+)\trefs\/tags\/([^\n^]+)/gm);
  return new Map([...listed].map(([, commit = "", tag = ""]) => [tag, commit]));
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
  const theirCommit = theirs?.get(tag);
  if (theirCommit !== undefined && theirCommit !== commit) throw versionTaken(release, remote);

  const tags = theirs ? (await localTags(release)).filter((name) => !theirs.has(name)) : [tag];
  const tracking = `refs/remotes/${remote}/${target.branch}`;
  const fetched = await commitOf(repository, tracking);
  if (tags.length === 0 && fetched && (await isAncestor(repository, commit, fetched))) return;

  const references = [`refs/heads/${target.branch}`, ...tags.map((name) => `refs/tags/${name}`)];
  const refspecs = references.map((reference) => `${reference}:${reference}`);
  const args = ["push", "--atomic", "--porcelain", "--no-follow-tags", "--", remote, ...refspecs];
  const { status, stdout, stderr } = await withNotedLocks(
    repository,
    lockNote(workspace),
    [tracking],
    () => tryGit(repository.top, args),
  );
  if (status !== 0) throw pushFailed(release, remote, stdout, stderr);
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
  const causes = [...rejections, ...stderr.split("\n").filter((line) => /^(?!hint:)\S/.test(line))];
  const pull = `git pull --no-rebase ${shellWord(remote)} ${shellWord(branch)}`;
  const catchUp = isCurrent
    ? `Bring in the remote's commits with \`${pull}\``
    : `Merge the remote's commits into ${branch}, or choose a new --branch`;
  const remedy = /\((fetch first|non-fast-forward)\)/.test(report)
    ? catchUp
    : "Put right what git reports";
  const review = isCurrent ? "" : ` --branch ${shellWord(branch)}`;
  const retry = `groundseal approve push ${release.dataset.name}${review}`;
  return new GroundsealError(
    "push-failed",
    [
      `${tagOf(release)} is committed and tagged here, but the push to ${remote} failed.`,
      ...causes.map((cause) => `  ${cause.trim()}`),
    ].join("\n"),
    `${remedy}, then repeat \`${retry}\`. The pin needs no new signature.`,
  );
}

function versionTaken(release: PreparedRelease, remote: string): GroundsealError {
  const { dataset, version } = release;
  return new GroundsealError(
    "push-failed",
    `${remote} already has another ${tagOf(release)}: someone else pinned version ${version} first.`,
    `Theirs stands. In a fresh clone, make your changes again and certify them as version ${version + 1} with \`groundseal start ${dataset.name}\`.`,
  );
}
