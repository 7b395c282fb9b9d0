import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { join } from "node:path";
import type { Hash } from "../../../../schemas/primitives.ts";
import { listFolder, unlessMissing, writeAtomically } from "../../system/files.ts";
import type { BlobStore } from "../store.ts";

/** Blobs as plain files named by their hash, so that snapshots share unchanged files. */
export function folderBlobs(folder: string, scratch: string): BlobStore {
  const fileOf = (hash: Hash): string => join(folder, hash.slice(0, 2), hash);
  return {
    hasBlob: async (hash) => (await unlessMissing(stat(fileOf(hash)))) !== undefined,
    putBlob: (hash, content) => writeAtomically(fileOf(hash), content, scratch),
    openBlob: (hash) => createReadStream(fileOf(hash), { highWaterMark: 1 << 20 }),
  };
}

export async function listFolderBlobs(folder: string): Promise<Hash[]> {
  const subfolders = (await listFolder(folder)).filter((entry) => entry.isDirectory());
  const files = await Promise.all(subfolders.map(({ name }) => listFolder(join(folder, name))));
  return files.flat().flatMap(({ name }) => (/^[\da-f]{64}$/.test(name) ? name : []));
}
