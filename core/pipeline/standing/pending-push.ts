// Written before the pin and removed after the push, so that `start` knows what a crash left undone.
// It stays out of git: a clone that merely pulled a pin owes no push.
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { PendingPush } from "../../../schemas/standing.ts";
import { formatRecord } from "../../base/records/signed-file.ts";
import { readTextIfPresent } from "../../base/system/files.ts";
import { parseJsonAs } from "../../base/system/json.ts";
import {
  STATE_FOLDER,
  writeWorkspaceFile,
  type Workspace,
} from "../../base/workspace/workspace.ts";

const pathOf = (dataset: string): string => `${STATE_FOLDER}/pushes/${dataset}.json`;

export async function readPendingPush(
  workspace: Workspace,
  dataset: string,
): Promise<PendingPush | undefined> {
  const text = await readTextIfPresent(join(workspace.root, pathOf(dataset)));
  return text === undefined ? undefined : parseJsonAs(text, PendingPush);
}

export function writePendingPush(
  workspace: Workspace,
  dataset: string,
  push: PendingPush,
): Promise<void> {
  return writeWorkspaceFile(workspace, pathOf(dataset), formatRecord(push));
}

export function clearPendingPush(workspace: Workspace, dataset: string): Promise<void> {
  return rm(join(workspace.root, pathOf(dataset)), { force: true });
}
