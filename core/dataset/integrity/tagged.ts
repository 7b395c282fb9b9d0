import { createReadStream } from "node:fs";
import { lstat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { EnvironmentFile } from "../../../schemas/environment.ts";
import type { Problem } from "../../../schemas/error.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import { externalMatcher } from "./external.ts";
import { errorWithProblems, GroundsealError } from "../../base/errors.ts";
import {
  commitOf,
  datasetPath,
  ENVIRONMENT_FILE,
  git,
  openRepository,
  readYamlFile,
  streamObject,
  tagName,
  type Repository,
  type Workspace,
} from "../../base/workspace.ts";
import { unlessMissing } from "../../base/system.ts";
import { findCommitted, type Committed } from "./committed.ts";
import { hashFile } from "./hash-file.ts";
import type { FileHashes } from "./manifest.ts";
import { outsideOf, snapshotOf, type Snapshot, type Source } from "./snapshot.ts";
import { valuesBesideEvidence } from "../../base/records.ts";
import { scanSealed } from "./scan.ts";

/** A pinned version as its tag holds it. Every file has been hashed by the time this returns. */
export async function snapshotFromTag(
  workspace: Workspace,
  dataset: string,
  version: number,
  pinnedFiles: FileHashes,
): Promise<Snapshot> {
  const { snapshot, outsideGit, findOutside } = await openTag(
    workspace,
    dataset,
    version,
    pinnedFiles,
  );
  const problems: Problem[] = [];
  for (const path of outsideGit) {
    if (!(await findOutside(path))) problems.push(unavailable(dataset, path));
  }
  if (problems.length > 0) throw evidenceMissing(dataset, version, problems);
  return snapshot;
}

/** For reading cases only: evidence that lies outside git is not looked for until it is read. */
export async function browseTag(
  workspace: Workspace,
  dataset: string,
  version: number,
  pinnedFiles: FileHashes,
): Promise<Snapshot> {
  return (await openTag(workspace, dataset, version, pinnedFiles)).snapshot;
}

interface OpenTag {
  snapshot: Snapshot;
  outsideGit: string[];
  findOutside: (path: string) => Promise<string | undefined>;
}

async function openTag(
  workspace: Workspace,
  dataset: string,
  version: number,
  pinned: FileHashes,
): Promise<OpenTag> {
  const repository = await openRepository(workspace.root);
  const commit = await taggedCommit(repository, dataset, version);
  const committed = await findCommitted(repository, commit, dataset, pinned);

  const found = new Map<string, string | undefined>();
  const findOutside = async (path: string): Promise<string | undefined> => {
    if (!found.has(path))
      found.set(
        path,
        await findCopy(workspace, repository, datasetPath(dataset, path), pinned.get(path) ?? ""),
      );
    return found.get(path);
  };
  const source: Source = async function* (path) {
    const held = committed.held.get(path);
    if (held) {
      yield* held.bytes ? [held.bytes] : streamObject(repository, held.object);
      return;
    }
    const copy = await findOutside(path);
    if (!copy) throw evidenceMissing(dataset, version, [unavailable(dataset, path)]);
    yield* createReadStream(copy, { highWaterMark: 1 << 20 }) as AsyncIterable<Buffer>;
  };
  const outside = outsideOf(valuesBesideEvidence(workspace, dataset), [
    ...(await scanSealed(join(workspace.root, datasetPath(dataset)))).keys(),
  ]);
  const snapshot = snapshotOf(dataset, pinned, source, outside);

  refuseDifferences(dataset, version, committed.problems);
  refuseDifferences(dataset, version, await undeclaredAbsences(snapshot, committed));
  return { snapshot, outsideGit: [...committed.pointers, ...committed.absent], findOutside };
}

async function taggedCommit(
  repository: Repository,
  dataset: string,
  version: number,
): Promise<string> {
  const tag = tagName(dataset, version);
  const commit = await commitOf(repository, `refs/tags/${tag}`);
  if (commit) return commit;
  throw new GroundsealError(
    "unpinned",
    `this repository has no tag ${tag}.`,
    `Get it with \`git fetch --tags\`, or finish the push with \`groundseal approve push ${dataset}\`.`,
    [{ code: "tag-missing", path: datasetPath(dataset), message: `has no tag ${tag}` }],
  );
}

async function undeclaredAbsences(
  snapshot: Snapshot,
  { absent, held }: Committed,
): Promise<Problem[]> {
  if (absent.length === 0) return [];
  const declarations = [];
  for (const name of snapshot.environments.keys()) {
    const path = `${name}/${ENVIRONMENT_FILE}`;
    if (!held.has(path)) continue;
    const shown = datasetPath(snapshot.dataset, path);
    declarations.push({
      name,
      definition: readYamlFile(shown, await snapshot.read(path), EnvironmentFile),
    });
  }
  const isExternal = externalMatcher(declarations);
  return absent
    .filter((path) => !isExternal(path))
    .map((path) => ({ code: "removed", path, message: "is missing" }));
}

/** A file with this hash among the store's blobs, in the work tree, or in Git LFS's own cache. */
async function findCopy(
  workspace: Workspace,
  repository: Repository,
  path: string,
  hash: Hash,
): Promise<string | undefined> {
  const matches = async (file: string): Promise<boolean> =>
    (await unlessMissing(lstat(file)))?.isFile() === true && (await hashFile(file)) === hash;
  const blob = join(workspace.stateFolder, "blobs", hash.slice(0, 2), hash);
  for (const file of [blob, join(workspace.root, path)]) {
    if (await matches(file)) return file;
  }
  const gitFolder = await git(repository.top, ["rev-parse", "--git-common-dir"]);
  const cached = resolve(
    repository.top,
    gitFolder,
    "lfs",
    "objects",
    hash.slice(0, 2),
    hash.slice(2, 4),
    hash,
  );
  return (await matches(cached)) ? cached : undefined;
}

function refuseDifferences(dataset: string, version: number, problems: Problem[]): void {
  if (problems.length === 0) return;
  const tag = tagName(dataset, version);
  throw errorWithProblems(
    "changed",
    `the tag ${tag} differs from pinned version ${version}.`,
    problems.map((problem) => ({ ...problem, path: datasetPath(dataset, problem.path) })),
    `The tag was moved. Delete it with \`git tag -d ${tag}\`, and fetch it from a repository that you trust.`,
  );
}

function unavailable(dataset: string, path: string): Problem {
  const message = "is kept outside git, and no copy here has the pinned bytes";
  return { code: "removed", path: datasetPath(dataset, path), message };
}

function evidenceMissing(dataset: string, version: number, problems: Problem[]): GroundsealError {
  return errorWithProblems(
    "changed",
    `evidence of ${dataset} version ${version} is missing.`,
    problems,
    `Copy external evidence into place, or run \`git lfs fetch origin ${tagName(dataset, version)}\`.`,
  );
}
