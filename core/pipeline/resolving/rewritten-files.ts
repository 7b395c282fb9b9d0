import { withChanges, type Snapshot } from "../../dataset/integrity.ts";
import { datasetPath } from "../../base/workspace.ts";

export interface RewrittenFile {
  /** Relative to the workspace. */
  path: string;
  /** Nothing if the file goes. */
  bytes: Buffer | undefined;
}

/** The dataset as it will be once these files are written. */
export function withFiles(snapshot: Snapshot, files: readonly RewrittenFile[]): Snapshot {
  const folder = `${datasetPath(snapshot.dataset)}/`;
  const changes = files.map(
    ({ path, bytes }) => [path.slice(folder.length), bytes ?? null] as const,
  );
  return withChanges(snapshot, ".", new Map(changes));
}
