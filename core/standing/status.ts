import type { Standing } from "../../schemas/standing.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { currentFacts } from "./facts.ts";
import { deriveStanding } from "./standing.ts";

export async function datasetStatus(workspace: Workspace, dataset: string): Promise<Standing> {
  return deriveStanding(await currentFacts(workspace, dataset));
}
