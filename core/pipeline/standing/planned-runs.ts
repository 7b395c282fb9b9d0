import type { Estimate } from "../../../schemas/running.ts";
import type { Standing } from "../../../schemas/standing.ts";
import type { Dataset } from "../../dataset/loading/dataset.ts";
import { estimateRuns } from "../../running/runs/estimate.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { gatherBacklog } from "./backlog.ts";

/** The runs that the pipeline will make once the plan is approved, and what they may cost. */
export async function plannedRuns(
  workspace: Workspace,
  dataset: Dataset,
  standing: Standing,
): Promise<Estimate> {
  const { agents, owed } = await gatherBacklog(workspace, dataset);
  const lacking = standing.environments.filter(({ missingRuns }) => missingRuns > 0);
  const open = dataset.environments.filter(({ name }) => lacking.some((it) => it.name === name));
  const entries = agents.map((agent) => ({
    agent,
    due: open.flatMap((environment) =>
      (owed.get(environment.name) ?? [])
        .filter(({ variant }) => variant.hash === agent.variant.hash)
        .map(({ runs }) => ({ environment, runs })),
    ),
  }));
  return estimateRuns(workspace, dataset, entries);
}
