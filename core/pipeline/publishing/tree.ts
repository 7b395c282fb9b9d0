import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { errorWithProblems } from "../../base/errors.ts";
import { listTree } from "../../base/git/objects.ts";
import { asFields, git, type GitCall } from "../../base/git/run-git.ts";
import { datasetPath } from "../../base/workspace/layout.ts";
import { scratchFolder } from "../../base/workspace/workspace.ts";
import { listContents, ownedPaths } from "./contents.ts";
import { departures, type Release } from "./version-tag.ts";

type IndexCommand = (args: string[], input?: GitCall["input"]) => Promise<string>;

/**
 * The tree of `base` with this version in it, checked against the pinned hashes. It is built in an
 * index of its own, so that the person's staged work is neither committed nor disturbed.
 */
export async function writeReleaseTree(
  release: Release,
  base: string | undefined,
): Promise<string> {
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
  if (base) {
    await inIndex(["read-tree", base]);
    await update("--force-remove", await listTree(repository, base, ownedPaths(dataset)));
  }
  const contents = await listContents(workspace, dataset);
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
