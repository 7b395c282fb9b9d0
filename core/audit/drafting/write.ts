import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Provenance } from "../../../schemas/drafting.ts";
import type { Dataset, Environment, PlacedBrief } from "../../dataset/loading/dataset.ts";
import { formatRecord } from "../../base/records/signed-file.ts";
import { unlessMissing } from "../../base/system/files.ts";
import { sha256 } from "../../base/system/hash.ts";
import { datasetPath } from "../../base/workspace/layout.ts";
import {
  withDatasetLock,
  writeWorkspaceFile,
  type Workspace,
} from "../../base/workspace/workspace.ts";
import type { DraftFiles } from "./candidate.ts";
import type { Changes } from "../../dataset/integrity/snapshot.ts";
import { draftedPaths, provenanceOf, provenancePath } from "../../dataset/loading/provenance.ts";

export interface Result {
  record: Provenance;
  /** Absent if the case waits. */
  files?: DraftFiles;
}

/** Writes a result, unless a file that it rests on or replaces has changed since the snapshot. */
export function writeResult(
  workspace: Workspace,
  { name, snapshot }: Dataset,
  environment: Environment,
  brief: PlacedBrief,
  { record, files }: Result,
): Promise<Changes> {
  const earlier = provenanceOf(environment, brief.caseId);
  const recordPath = provenancePath(brief.caseId);
  const outdated = files ? draftedPaths(earlier).filter((path) => !files.has(path)) : [];
  const changes = new Map<string, string | null>([
    ...(files ?? []),
    ...outdated.map((path) => [path, null] as const),
    [recordPath, formatRecord(record)],
  ]);

  async function isUntouched(path: string): Promise<boolean> {
    const bytes = await unlessMissing(readFile(join(workspace.root, datasetPath(name, path))));
    return (bytes && sha256(bytes)) === snapshot.files.get(path);
  }
  function put(path: string, content: string | null): Promise<void> {
    const file = datasetPath(name, environment.name, path);
    return content === null
      ? rm(join(workspace.root, file), { force: true })
      : writeWorkspaceFile(workspace, file, content);
  }

  return withDatasetLock(workspace, name, async () => {
    const paths = [brief.path, ...[...changes.keys()].map((it) => `${environment.name}/${it}`)];
    if ((await Promise.all(paths.map(isUntouched))).includes(false)) return new Map();
    if (files) {
      const writing = { ...earlier?.writing, ...record.draft?.files };
      await put(recordPath, formatRecord({ ...record, draft: earlier?.draft, writing }));
    }
    for (const [path, content] of changes) await put(path, content);
    return changes;
  });
}
