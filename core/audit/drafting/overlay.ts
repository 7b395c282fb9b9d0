import { Readable } from "node:stream";
import { snapshotOf, type Snapshot } from "../../dataset/integrity/snapshot.ts";
import { sha256 } from "../../base/system/hash.ts";

/** By path in an environment. Null removes a file. */
export type Changes = ReadonlyMap<string, string | Uint8Array | null>;

/** A snapshot as it would be after the changes, so that they are checked before any is written. */
export function withChanges(snapshot: Snapshot, environment: string, changes: Changes): Snapshot {
  const files = new Map(snapshot.files);
  const added = new Map<string, Buffer>();
  for (const [inside, content] of changes) {
    const path = `${environment}/${inside}`;
    if (content === null) {
      files.delete(path);
    } else {
      files.set(path, sha256(content));
      added.set(path, Buffer.from(content));
    }
  }
  return snapshotOf(snapshot.dataset, files, (path) =>
    added.has(path) ? Readable.from([added.get(path)]) : snapshot.stream(path),
  );
}
