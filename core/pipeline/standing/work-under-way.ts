import { join } from "node:path";
import { listFolder, tryLock, waitForLock } from "../../base/system.ts";
import { unique } from "../../base/values.ts";
import type { Workspace } from "../../base/workspace.ts";

const locksOf = ({ stateFolder }: Workspace): string => join(stateFolder, "locks", "work");

/** Lets other processes see that a dataset is being worked on. A crash leaves no false sign. */
export async function whileWorkingOn<Result>(
  workspace: Workspace,
  dataset: string,
  work: () => Promise<Result>,
): Promise<Result> {
  const lock = await waitForLock(join(locksOf(workspace), dataset), "shared");
  try {
    return await work();
  } finally {
    lock.release();
  }
}

/** Those that a worker on this machine is busy with, or whose runs are being made on any machine. */
export async function datasetsUnderWay(workspace: Workspace): Promise<string[]> {
  const folder = locksOf(workspace);
  const names = (await listFolder(folder)).map(({ name }) => name);
  const held = names.filter((name) => isHeld(join(folder, name)));
  return unique([...held, ...(await (await workspace.store()).claimedDatasets())]);
}

function isHeld(file: string): boolean {
  const lock = tryLock(file);
  lock?.release();
  return lock === undefined;
}
