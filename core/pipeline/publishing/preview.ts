import type { PublicationPreview } from "../../../schemas/publication.ts";
import type { Dataset } from "../../dataset/cases.ts";
import { git, listTree, type Workspace } from "../../base/workspace.ts";
import { sum } from "../../base/values.ts";
import { listContents, ownedPaths, type SizedFile } from "./contents.ts";
import { prepareRelease, tagOf, type PreparedRelease, type ReleaseOptions } from "./release.ts";

/** What `publish` would commit, and where to. It refuses what `publish` would, before anyone signs. */
export async function previewPublication(
  workspace: Workspace,
  dataset: Dataset,
  options: ReleaseOptions,
): Promise<PublicationPreview> {
  const release = await prepareRelease(workspace, dataset, options);
  const contents = await listContents(workspace, dataset);
  const { files, removed } = await uncommitted(release, [...contents.dataset, ...contents.support]);
  return {
    files,
    bytes: totalBytes(files),
    removed,
    external: { files: contents.external.length, bytes: totalBytes(contents.external) },
    tag: tagOf(release),
    branch: release.target.branch,
    remote: release.target.remote,
  };
}

async function uncommitted(
  { repository, dataset, target, committed }: PreparedRelease,
  files: SizedFile[],
): Promise<Pick<PublicationPreview, "files" | "removed">> {
  if (committed) return { files: [], removed: [] };
  if (!target.base) return { files, removed: [] };
  const entries = await listTree(repository, target.base, ownedPaths(dataset));
  const paths = new Set(files.map(({ path }) => path));
  const kept = entries.filter(({ path }) => paths.has(path));
  const input = kept.map(({ path }) => `${repository.prefix}${path}\n`).join("");
  const objects = input && (await git(repository.top, ["hash-object", "--stdin-paths"], { input }));
  const now = objects.split("\n");
  const unchanged = new Set(
    kept.filter(({ object }, index) => object === now[index]).map(({ path }) => path),
  );
  return {
    files: files.filter(({ path }) => !unchanged.has(path)),
    removed: entries.map(({ path }) => path).filter((path) => !paths.has(path)),
  };
}

function totalBytes(files: readonly SizedFile[]): number {
  return sum(files.map(({ bytes }) => bytes));
}
