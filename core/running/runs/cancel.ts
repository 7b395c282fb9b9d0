import type { Cancelled } from "../../../schemas/running.ts";
import { listDatasets, noSuchDataset, type Workspace } from "../../base/workspace.ts";

/** Workers read this from the store, so it needs no server, and holds even if none is running. */
export async function cancelRuns(workspace: Workspace, dataset: string): Promise<Cancelled> {
  if (!(await listDatasets(workspace)).includes(dataset)) {
    throw await noSuchDataset(workspace, dataset);
  }
  await (await workspace.store()).cancel(dataset);
  return { dataset, cancelled: true };
}
