// A workflow remembers a signature that it was sent. These notes do so where there is no workflow.
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { NotedSubmission } from "../../../schemas/pipeline.ts";
import { parseJsonAs, sha256 } from "../../base/data.ts";
import { GroundsealError } from "../../base/errors.ts";
import { listFolder, readTextIfPresent } from "../../base/system.ts";
import { STATE_FOLDER, writeWorkspaceFile, type Workspace } from "../../base/workspace.ts";
import { acceptStatement, type Submission } from "./accept.ts";

const folderOf = (dataset: string): string => `${STATE_FOLDER}/signatures/${dataset}`;

/** Accepts a statement in this process. If it dies meanwhile, `finishSubmissions` does. */
export async function submitStatement(workspace: Workspace, submission: Submission): Promise<void> {
  const { dataset, ...rest } = submission;
  const note: NotedSubmission = { version: 1, ...rest };
  const path = `${folderOf(dataset)}/${sha256(submission.signed.text)}.json`;
  await writeWorkspaceFile(workspace, path, JSON.stringify(note));
  try {
    await acceptStatement(workspace, submission);
  } finally {
    await rm(join(workspace.root, path), { force: true });
  }
}

/** Each is checked like a new one. A refused one is dropped, as nobody waits to hear of it. */
export async function finishSubmissions(workspace: Workspace, dataset: string): Promise<void> {
  const folder = join(workspace.root, folderOf(dataset));
  for (const { name } of await listFolder(folder)) {
    const note = parseJsonAs((await readTextIfPresent(join(folder, name))) ?? "", NotedSubmission);
    try {
      if (note) await acceptStatement(workspace, { ...note, dataset });
    } catch (error) {
      if (!(error instanceof GroundsealError)) throw error;
    }
    await rm(join(folder, name), { force: true });
  }
}
