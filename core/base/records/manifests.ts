import { join } from "node:path";
import type { Hash } from "../../../schemas/primitives.ts";
import { readTextIfPresent } from "../system/files.ts";
import { recordsPath } from "../workspace/layout.ts";
import { writeWorkspaceFile, type Workspace } from "../workspace/workspace.ts";

export function manifestPath(dataset: string, hash: Hash): string {
  return recordsPath(dataset, "manifests", `${hash}.sha256`);
}

export function readManifest(
  workspace: Workspace,
  dataset: string,
  hash: Hash,
): Promise<string | undefined> {
  return readTextIfPresent(join(workspace.root, manifestPath(dataset, hash)));
}

/** Kept beside the statements, so that a refusal can name the file that differs. */
export async function writeManifests(
  workspace: Workspace,
  dataset: string,
  manifests: ReadonlyMap<Hash, string>,
): Promise<void> {
  for (const [hash, text] of manifests) {
    if ((await readManifest(workspace, dataset, hash)) !== text)
      await writeWorkspaceFile(workspace, manifestPath(dataset, hash), text);
  }
}
