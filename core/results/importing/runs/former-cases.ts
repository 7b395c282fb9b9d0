import type { Workspace } from "../../../base/workspace.ts";
import type { Dataset } from "../../../dataset/cases.ts";
import { readRowOrders, resolvedCases } from "../../../dataset/editing.ts";

/** Ids that once were cases. Answers to those that are gone are skipped, not refused. */
export async function formerCases(workspace: Workspace, dataset: Dataset): Promise<Set<string>> {
  const known = await resolvedCases(workspace, dataset.name);
  for (const ids of (await readRowOrders(dataset.snapshot)).values())
    for (const id of ids.values()) known.add(id);
  return known;
}
