import { Readable } from "node:stream";
import { snapshotOf, type Snapshot } from "../../dataset/integrity/snapshot.ts";
import { sha256 } from "../../base/system/hash.ts";
import { datasetPath } from "../../base/workspace/layout.ts";

export interface RewrittenFile {
  /** Relative to the workspace. */
  path: string;
  /** Nothing if the file goes. */
  bytes: Buffer | undefined;
}

/** The dataset as it will be once these files are written. */
export function withFiles(snapshot: Snapshot, files: readonly RewrittenFile[]): Snapshot {
  const folder = `${datasetPath(snapshot.dataset)}/`;
  const rewritten = new Map(files.map(({ path, bytes }) => [path.slice(folder.length), bytes]));
  const hashes = new Map(snapshot.files);
  for (const [path, bytes] of rewritten) {
    if (bytes) hashes.set(path, sha256(bytes));
    else hashes.delete(path);
  }
  return snapshotOf(snapshot.dataset, hashes, (path) => {
    const bytes = rewritten.get(path);
    return bytes ? Readable.from([bytes]) : snapshot.stream(path);
  });
}
