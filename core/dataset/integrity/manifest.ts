import type { Hash } from "../../../schemas/primitives.ts";
import { groupBy, unique } from "../../base/values.ts";
import { HASH_SCHEME, sha256 } from "../../base/data.ts";
import { compareBytewise } from "../../base/system.ts";

/** Hashes by path. Paths are relative, NFC and use forward slashes. */
export type FileHashes = ReadonlyMap<string, Hash>;

export interface DatasetHashes {
  readonly hash: Hash;
  readonly environments: ReadonlyMap<string, Hash>;
  /** Every file, by its path in the dataset's folder. */
  readonly files: FileHashes;
  /** The text behind the dataset's hash and behind each environment's. */
  readonly manifests: ReadonlyMap<Hash, string>;
}

export interface FileChange {
  change: "added" | "removed" | "changed";
  path: string;
}

/**
 * An environment's manifest is what `sha256sum` prints for its files. The dataset's manifest lists
 * its top-level files (the plan, perhaps a README) and each environment's hash as `NAME/`.
 */
export function hashDataset(files: FileHashes): DatasetHashes {
  const topLevel = new Map<string, Hash>();
  const environments = new Map<string, Hash>();
  const manifests = new Map<Hash, string>();
  for (const [folder, entries] of groupBy(files, ([path]) =>
    path.slice(0, path.indexOf("/") + 1),
  )) {
    if (folder === "") {
      for (const [path, hash] of entries) topLevel.set(path, hash);
      continue;
    }
    const manifest = formatManifest(
      entries.map(([path, hash]) => [path.slice(folder.length), hash]),
    );
    const hash = sha256(manifest);
    manifests.set(hash, manifest);
    topLevel.set(folder, hash);
    environments.set(folder.slice(0, -1), hash);
  }
  const manifest = `# groundseal dataset ${HASH_SCHEME}\n${formatManifest([...topLevel])}`;
  const hash = sha256(manifest);
  return { hash, environments, files, manifests: manifests.set(hash, manifest) };
}

function formatManifest(entries: [path: string, hash: Hash][]): string {
  return entries
    .toSorted(([left], [right]) => compareBytewise(left, right))
    .map(([path, hash]) => `${hash}  ${path}\n`)
    .join("");
}

/** The files behind a dataset's or an environment's hash, or nothing if a manifest is lost or altered. */
export async function expandManifest(
  hash: Hash,
  readManifest: (hash: Hash) => Promise<string | undefined>,
  folder = "",
): Promise<FileHashes | undefined> {
  const manifest = await readManifest(hash);
  if (manifest === undefined || sha256(manifest) !== hash) return undefined;
  const files = new Map<string, Hash>();
  for (const line of manifest.split("\n").filter((text) => /^[0-9a-f]{64} {2}/.test(text))) {
    const [entryHash, path] = [line.slice(0, 64), folder + line.slice(66)];
    const inside = path.endsWith("/")
      ? await expandManifest(entryHash, readManifest, path)
      : new Map([[path, entryHash]]);
    if (!inside) return undefined;
    for (const [file, fileHash] of inside) files.set(file, fileHash);
  }
  return files;
}

export function filesUnder(files: FileHashes, folder: string): FileHashes {
  return new Map([...files].filter(([path]) => path.startsWith(`${folder}/`)));
}

export function compareFiles(before: FileHashes, after: FileHashes): FileChange[] {
  return unique([...before.keys(), ...after.keys()])
    .filter((path) => before.get(path) !== after.get(path))
    .sort(compareBytewise)
    .map((path) => {
      if (!before.has(path)) return { change: "added", path };
      return { change: after.has(path) ? "changed" : "removed", path };
    });
}
