import { join } from "node:path";
import { mkdir, mkdtemp, rm } from "node:fs/promises";
import type { Publication } from "../../../schemas/publication.ts";
import type { SecretFinding } from "../../../schemas/secrets.ts";
import type { Dataset } from "../../dataset/cases.ts";
import { withLock } from "../../base/system.ts";
import { allInOrder } from "../../base/values.ts";
import {
  asFields,
  askGit,
  datasetPath,
  git,
  identityFallback,
  listTree,
  literalPath,
  removeNotedLocks,
  scratchFolder,
  withNotedLocks,
  type GitCall,
  type Workspace,
} from "../../base/workspace.ts";
import { errorWithProblems } from "../../base/errors.ts";
import { listContents, ownedPaths } from "./contents.ts";
import {
  departures,
  lockNote,
  prepareRelease,
  releaseMessage,
  tagMessage,
  tagOf,
  type PreparedRelease,
  type Release,
  type ReleaseOptions,
} from "./release.ts";
import { adoptTag, isOnAnyRemote, pushRelease, remoteTags } from "./push.ts";
import { refuseUnwaivedSecrets } from "./secrets.ts";

export interface PublishOptions extends ReleaseOptions {
  /** The address to commit under, if git has no identity of its own. */
  author: string;
  /** Those that the pin records. */
  waivedSecrets?: readonly SecretFinding[];
}

interface Publishing extends PreparedRelease {
  identity: Record<string, string>;
}

/**
 * Commits a pinned version, tags it and pushes both. Each step is skipped if it is done, so
 * after a failure or a crash, call it again. The pin must be on disk, and the dataset's lock held.
 */
export async function publish(
  workspace: Workspace,
  dataset: Dataset,
  options: PublishOptions,
): Promise<Publication> {
  // Datasets share a branch, so they take turns.
  return withLock(join(workspace.stateFolder, "locks", "git"), async () => {
    await removeNotedLocks(lockNote(workspace));
    const [prepared, identity] = await allInOrder([
      prepareRelease(workspace, dataset, options),
      identityFallback(workspace.root, options.author),
    ]);
    const release = { ...prepared, identity };
    const { branch, remote, tip } = release.target;

    if (!release.committed) await refuseUnwaivedSecrets(workspace, dataset, options.waivedSecrets);
    const head = release.committed ?? (await writeCommit(release));
    if (head !== tip) await moveBranch(release, head);

    const theirs = remote === null ? undefined : await remoteTags(release, remote);
    const published = theirs?.get(tagOf(release));
    const commit = published ?? (await commitToTag(release, head, theirs));
    if (commit !== release.tagged)
      await (published && remote
        ? adoptTag(release, remote, published)
        : writeTag(release, commit));

    if (remote !== null) await pushRelease(release, remote, commit, theirs);
    return { commit, tag: tagOf(release), branch, remote, pushed: remote !== null };
  });
}

/** A commit that holds the version: a new one, unless the base already does. */
async function writeCommit(release: Publishing): Promise<string> {
  const { top } = release.repository;
  const { base } = release.target;
  const [tree, baseTree, signs] = await allInOrder([
    writeReleaseTree(release, base),
    base && git(top, ["rev-parse", `${base}^{tree}`]),
    askGit(top, ["config", "--type=bool", "--get", "commit.gpgSign"]),
  ]);
  if (base && tree === baseTree) return base;
  const options = [...(base ? ["-p", base] : []), ...(signs === "true" ? ["-S"] : [])];
  return git(top, ["commit-tree", ...options, tree], {
    input: releaseMessage(release),
    env: release.identity,
  });
}

/** The index goes first: a crash in between leaves the files staged, never staged for deletion. */
async function moveBranch(release: Publishing, commit: string): Promise<void> {
  const { repository, dataset, target } = release;
  if (target.isCurrent) {
    const paths = ownedPaths(dataset).map((path) => literalPath(repository, path));
    await change(release, ["index"], ["reset", "--quiet", commit, "--", ...paths]);
  }
  const branch = `refs/heads/${target.branch}`;
  const reason = `groundseal: pin ${tagOf(release)}`;
  // With the old tip named, git refuses if anyone has committed meanwhile.
  await change(
    release,
    [branch, "HEAD"],
    ["update-ref", "-m", reason, branch, commit, target.tip ?? ""],
  );
}

/** A rebase strands the tag on the old commit. It follows, but only if it never left this repository. */
async function commitToTag(
  release: Publishing,
  head: string,
  theirs: ReadonlyMap<string, string> | undefined,
): Promise<string> {
  const { repository, tagged, committed } = release;
  if (!tagged) return head;
  const stays = committed !== undefined || !theirs || (await isOnAnyRemote(repository, tagged));
  return stays ? tagged : head;
}

async function writeTag(release: Publishing, commit: string): Promise<void> {
  const tag = tagOf(release);
  const options = ["--annotate", "--message", tagMessage(release, release.target)];
  const replace = release.tagged ? ["--force"] : [];
  await change(release, [`refs/tags/${tag}`], ["tag", ...options, ...replace, tag, commit]);
}

async function change(release: Publishing, lockedFiles: string[], args: string[]): Promise<void> {
  const { workspace, repository, identity } = release;
  await withNotedLocks(repository, lockNote(workspace), lockedFiles, () =>
    git(repository.top, args, { env: identity }),
  );
}

type IndexCommand = (args: string[], input?: GitCall["input"]) => Promise<string>;

/**
 * The tree of `base` with this version in it, checked against the pinned hashes. It is built in an
 * index of its own, so that the person's staged work is neither committed nor disturbed.
 */
async function writeReleaseTree(release: Release, base: string | undefined): Promise<string> {
  const scratch = scratchFolder(release.workspace);
  await mkdir(scratch, { recursive: true });
  const folder = await mkdtemp(join(scratch, "index-"));
  const env = { GIT_INDEX_FILE: join(folder, "index") };
  const inIndex: IndexCommand = (args, input) => git(release.repository.top, args, { env, input });
  try {
    await stageWorkTree(release, base, inIndex);
    const tree = await inIndex(["write-tree"]);
    const edited = await departures(release, tree);
    if (edited.length === 0) return tree;

    await stageSnapshot(release, edited, inIndex);
    const repaired = await inIndex(["write-tree"]);
    refuseAltered(release, await departures(release, repaired));
    return repaired;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function stageWorkTree(
  { workspace, repository, dataset }: Release,
  base: string | undefined,
  inIndex: IndexCommand,
): Promise<void> {
  const update = async (action: string, files: { path: string }[]): Promise<void> => {
    if (files.length === 0) return;
    const paths = asFields(files.map(({ path }) => repository.prefix + path));
    await inIndex(["update-index", action, "-z", "--stdin"], paths);
  };
  const [contents, committed] = await allInOrder([
    listContents(workspace, dataset),
    base ? listTree(repository, base, ownedPaths(dataset)) : [],
    base && inIndex(["read-tree", base]),
  ]);
  await update("--force-remove", committed);
  await update("--add", [...contents.dataset, ...contents.support]);
}

/** The work tree may have been edited since the pin was signed. A kept snapshot still has the bytes. */
async function stageSnapshot(
  { repository, dataset }: Release,
  paths: string[],
  inIndex: IndexCommand,
): Promise<void> {
  for (const path of paths) {
    const inGit = repository.prefix + datasetPath(dataset.name, path);
    const bytes = await dataset.snapshot.read(path);
    const object = await inIndex(["hash-object", "-w", "--stdin", `--path=${inGit}`], bytes);
    await inIndex(["update-index", "--add", "--cacheinfo", `100644,${object},${inGit}`]);
  }
}

function refuseAltered({ dataset }: Release, paths: string[]): void {
  if (paths.length === 0) return;
  throw errorWithProblems(
    "changed",
    `git would alter files of ${dataset.name} as it commits them, so no clone would verify.`,
    paths.map((path) => ({
      code: "changed",
      path: datasetPath(dataset.name, path),
      message: "has its line endings converted, or passes through a filter",
    })),
    "End .gitattributes with `datasets/** -text`, and take any filter but Git LFS off these files. `git check-attr --all FILE` shows what applies.",
  );
}
