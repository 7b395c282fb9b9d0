import type { Problem } from "../../../schemas/error.ts";
import {
  datasetPath,
  hashObjects,
  lfsTarget,
  listTree,
  PLAN_FILE,
  planPath,
  type HashedObject,
  type Repository,
} from "../../base/workspace.ts";
import type { FileHashes } from "./manifest.ts";

export interface CommittedFile extends HashedObject {
  object: string;
}

/** How a commit's dataset compares with the pinned files. Paths are relative to the dataset. */
export interface Committed {
  /** The files whose pinned bytes git holds. */
  held: Map<string, CommittedFile>;
  /** The files for which git holds a Git LFS pointer to the pinned bytes. */
  pointers: string[];
  absent: string[];
  problems: Problem[];
}

/**
 * As `compareCommitted`, for a commit from before the workspace's folder may have moved. `place` is
 * the repository with the workspace where the commit has the pinned files, or else where it is now.
 */
export async function findCommitted(
  repository: Repository,
  commit: string,
  dataset: string,
  pinned: FileHashes,
): Promise<Committed & { place: Repository }> {
  const compareAt = async (place: Repository): ReturnType<typeof findCommitted> => ({
    ...(await compareCommitted(place, commit, dataset, pinned)),
    place,
  });
  const isPinned = ({ held, problems }: Committed): boolean =>
    held.has(PLAN_FILE) && problems.length === 0;
  const here = await compareAt(repository);
  if (isPinned(here)) return here;

  const plan = planPath(dataset);
  for (const { path } of await listTree({ ...repository, prefix: "" }, commit, [])) {
    if (!`/${path}`.endsWith(`/${plan}`)) continue;
    const there = await compareAt({ ...repository, prefix: path.slice(0, -plan.length) });
    if (isPinned(there)) return there;
  }
  return here;
}

/** Hashes every file that a commit or tree holds for a dataset. */
export async function compareCommitted(
  repository: Repository,
  tree: string,
  dataset: string,
  pinned: FileHashes,
): Promise<Committed> {
  const folder = `${datasetPath(dataset)}/`;
  const entries = await listTree(repository, tree, [folder]);
  const plain = entries.filter(({ mode }) => mode.startsWith("100"));
  const contents = await hashObjects(
    repository,
    plain.map(({ object }) => object),
  );

  const unseen = new Set(pinned.keys());
  const committed: Omit<Committed, "absent"> = { held: new Map(), pointers: [], problems: [] };
  for (const { mode, object, path: spelled } of entries) {
    const path = spelled.slice(folder.length).normalize("NFC");
    const content = mode.startsWith("100") ? contents.get(object) : undefined;
    if (!unseen.delete(path))
      committed.problems.push({ code: "added", path, message: "is not pinned" });
    else if (!content)
      committed.problems.push({ code: "link", path, message: "is not a plain file" });
    else if (content.hash === pinned.get(path)) committed.held.set(path, { ...content, object });
    else if (lfsTarget(content) === pinned.get(path)) committed.pointers.push(path);
    else
      committed.problems.push({ code: "changed", path, message: "does not have the pinned bytes" });
  }
  return { ...committed, absent: [...unseen] };
}
