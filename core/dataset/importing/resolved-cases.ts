import { ofKind, readRecords, rewritesCase } from "../../base/records.ts";
import type { Workspace } from "../../base/workspace.ts";

/** The ids of the cases that a signed resolution changed or dropped. */
export async function resolvedCases(workspace: Workspace, dataset: string): Promise<Set<string>> {
  const { statements } = await readRecords(workspace, dataset);
  const resolutions = ofKind(statements, "resolution").flatMap(({ resolutions }) => resolutions);
  return new Set(resolutions.filter(rewritesCase).map((one) => one.case));
}
