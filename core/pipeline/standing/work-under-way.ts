import { join } from "node:path";
import { isLocked, listFolder, withLock } from "../../base/system.ts";
import { unique } from "../../base/values.ts";
import type { Workspace } from "../../base/workspace.ts";

const locksOf = ({ stateFolder }: Workspace): string => join(stateFolder, "locks", "work");

/** Lets other processes see that a dataset is being worked on. A crash leaves no false sign. */
export function whileWorkingOn<Result>(
  workspace: Workspace,
  dataset: string,
  work: () => Promise<Result>,
): Promise<Result> {
  return withLock(join(locksOf(workspace), dataset), work, "shared");
}

/** Those that a worker on this machine is busy with, or whose runs are being made on any machine. */
export async function datasetsUnderWay(workspace: Workspace): Promise<string[]> {
  const folder = locksOf(workspace);
  const names = (await listFolder(folder)).map(({ name }) => name);
  const held = names.filter((name) => isLocked(join(folder, name)));
  return unique([...held, ...(await (await workspace.store()).claimedDatasets())]);
}
