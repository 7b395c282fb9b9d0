// Whoever pushes at a terminal sees git wait, and can stop it. Nobody can from a page. Any of this
// machine's workers may make the push, so a lock tells it which of the two is waiting.
import { join } from "node:path";
import { isLocked, withLock } from "../../base/system.ts";
import { readSettings, type Workspace } from "../../base/workspace.ts";

const UNATTENDED_SECONDS = 120;

const lockOf = ({ stateFolder }: Workspace, dataset: string): string =>
  join(stateFolder, "locks", "unattended", dataset);

/** Any push of the dataset that begins during `work` is given up if git falls silent. */
export function whileUnattended<Result>(
  workspace: Workspace,
  dataset: string,
  work: () => Promise<Result>,
): Promise<Result> {
  return withLock(lockOf(workspace, dataset), work, "shared");
}

/** For how many seconds git may print nothing as it reaches a remote. Undefined for no limit. */
export async function silenceLimit(
  workspace: Workspace,
  dataset: string,
): Promise<number | undefined> {
  const { remoteSeconds } = await readSettings(workspace);
  return remoteSeconds ?? (isLocked(lockOf(workspace, dataset)) ? UNATTENDED_SECONDS : undefined);
}
