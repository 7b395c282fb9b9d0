import type { Workspace } from "../../base/workspace.ts";
import type { Dataset } from "../../dataset/cases.ts";
import { snapshotForReview } from "../../dataset/integrity.ts";
import { loadDataset } from "./load.ts";

/** For disputes, which are read and resolved even in a clone that lacks external evidence. */
export async function openForReview(workspace: Workspace, name: string): Promise<Dataset> {
  return loadDataset(await snapshotForReview(workspace, name), workspace);
}
