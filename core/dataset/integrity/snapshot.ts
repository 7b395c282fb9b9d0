import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { readFile } from "node:fs/promises";
import { join, posix } from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import type { Hash } from "../../../schemas/primitives.ts";
import { errorWithProblems, GroundsealError } from "../../base/errors.ts";
import type { BlobStore } from "../../base/store.ts";
import { datasetPath, noSuchDataset, PLAN_FILE, type Workspace } from "../../base/workspace.ts";
import { expandManifest, hashDataset, type DatasetHashes, type FileHashes } from "./manifest.ts";
import { scanFolder, type Scan } from "./scan.ts";
import { sha256 } from "../../base/data.ts";
import { readSealed, type SealedValues } from "../../base/records.ts";
import { ignoreExternalFiles } from "./ignore-external.ts";

/** Where a snapshot's bytes lie: the work tree, the store or a git tag. It is not trusted. */
export type Source = (path: string, hash: Hash) => AsyncIterable<Uint8Array>;

/** What belongs to a snapshot, but may not be where it is read. */
export interface Outside {
  /** The values behind its seals. */
  readonly values: SealedValues;
  /** Those that are known to be here, and are kept with it. */
  readonly held: readonly Hash[];
  /** External files of which only the hashes are here. */
  readonly absent: ReadonlySet<string>;
}

export function outsideOf(values: SealedValues, held: readonly Hash[] = []): Outside {
  return { values, held, absent: new Set() };
}

/** A dataset's files at one moment. Every read is checked against the hashes taken then. */
export interface Snapshot extends DatasetHashes {
  readonly dataset: string;
  readonly outside: Outside;
  /** Throws at the end of a file that no longer has its hash. */
  stream(path: string): AsyncIterable<Uint8Array>;
  read(path: string): Promise<Buffer>;
}

export function snapshotOf(
  dataset: string,
  files: FileHashes,
  source: Source,
  outside = outsideOf(() => Promise.resolve(undefined)),
): Snapshot {
  async function* stream(path: string): AsyncIterable<Uint8Array> {
    const shown = datasetPath(dataset, path);
    const expected = files.get(path);
    if (!expected)
      throw new GroundsealError("not-found", `${shown} does not exist.`, "Add the file.");
    const actual = createHash("sha256");
    for await (const chunk of source(path, expected)) {
      actual.update(chunk);
      yield chunk;
    }
    if (actual.digest("hex") === expected) return;
    throw new GroundsealError(
      "changed",
      `${shown} no longer has the bytes that were hashed.`,
      `Try again once nothing is writing to it. If that does not help, delete ${expected} from .groundseal/blobs.`,
    );
  }
  const read = async (path: string): Promise<Buffer> => {
    const chunks: Uint8Array[] = [];
    for await (const chunk of stream(path)) chunks.push(chunk);
    const [only] = chunks;
    return chunks.length === 1 && Buffer.isBuffer(only) ? only : Buffer.concat(chunks);
  };
  return { dataset, ...hashDataset(files), outside, stream, read };
}

/** By path. Null removes a file. */
export type Changes = ReadonlyMap<string, string | Uint8Array | null>;

/**
 * A snapshot as it would be after the changes, so that they are checked before any is written.
 * Their paths start from `folder` of the dataset.
 */
export function withChanges(snapshot: Snapshot, folder: string, changes: Changes): Snapshot {
  const files = new Map(snapshot.files);
  const added = new Map<string, Buffer>();
  for (const [inside, content] of changes) {
    const path = posix.join(folder, inside);
    if (content === null) {
      files.delete(path);
    } else {
      files.set(path, sha256(content));
      added.set(path, Buffer.isBuffer(content) ? content : Buffer.from(content));
    }
  }
  return snapshotOf(
    snapshot.dataset,
    files,
    (path) => (added.has(path) ? Readable.from([added.get(path)]) : snapshot.stream(path)),
    snapshot.outside,
  );
}

/** Every command that sees a dataset comes through here, so git ignores external files from the first. */
export async function scanDataset(workspace: Workspace, dataset: string): Promise<Scan> {
  const scan = await scanFolder(join(workspace.root, datasetPath(dataset)));
  await ignoreExternalFiles(workspace, dataset, scan.locations);
  return scan;
}

export function snapshotOfScan(dataset: string, { files, locations, sealed }: Scan): Snapshot {
  const values: SealedValues = async (hash) => {
    const location = sealed.get(hash);
    return location === undefined ? undefined : readFile(location);
  };
  return snapshotOf(
    dataset,
    files,
    (path) => createReadStream(locations.get(path) ?? path, { highWaterMark: 1 << 20 }),
    outsideOf(values, [...sealed.keys()]),
  );
}

/** The dataset as it is in the work tree now. */
export async function takeSnapshot(workspace: Workspace, dataset: string): Promise<Snapshot> {
  const scan = await scanDataset(workspace, dataset);
  if (scan.problems.length > 0) {
    const problems = scan.problems.map((problem) => ({
      ...problem,
      path: datasetPath(dataset, problem.path),
    }));
    throw errorWithProblems(
      "changed",
      `${dataset} has files that cannot be pinned.`,
      problems,
      "Replace or rename them.",
    );
  }
  if (!scan.files.has(PLAN_FILE)) throw await noSuchDataset(workspace, dataset);
  return snapshotOfScan(dataset, scan);
}

/** Copies what the store lacks, so that work can go on while the work tree is edited. */
export async function keepSnapshot(store: BlobStore, snapshot: Snapshot): Promise<void> {
  // Nothing can be worked on without its files.
  if (snapshot.outside.absent.size > 0) return;
  for (const [path, hash] of snapshot.files) {
    if (!(await store.hasBlob(hash))) await store.putBlob(hash, snapshot.stream(path));
  }
  for (const hash of snapshot.outside.held) {
    const bytes = !(await store.hasBlob(hash)) && (await readSealed(snapshot.outside.values, hash));
    if (bytes) await store.putBlob(hash, [bytes]);
  }
  // Manifests go last: a snapshot that can be found is whole.
  for (const [hash, manifest] of snapshot.manifests) {
    if (!(await store.hasBlob(hash))) await store.putBlob(hash, [Buffer.from(manifest)]);
  }
}

/** A snapshot that was kept, by its dataset hash. */
export async function findKeptSnapshot(
  store: BlobStore,
  dataset: string,
  hash: Hash,
): Promise<Snapshot | undefined> {
  const files = await expandManifest(hash, async (manifest) =>
    (await store.hasBlob(manifest))
      ? (await buffer(store.openBlob(manifest))).toString()
      : undefined,
  );
  const values: SealedValues = async (value) =>
    (await store.hasBlob(value)) ? buffer(store.openBlob(value)) : undefined;
  const source: Source = (_path, blob) => store.openBlob(blob);
  return files && snapshotOf(dataset, files, source, outsideOf(values));
}
