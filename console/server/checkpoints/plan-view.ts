import {
  judgeAhead,
  plannedRuns,
  summarisePlan,
  type Situation,
} from "../../../core/pipeline/certifying.ts";
import type { Workspace } from "../../../core/base/workspace.ts";
import type { PlanView } from "../../../schemas/console/checkpoints.ts";
import { commonView } from "./common-view.ts";

export async function planView(workspace: Workspace, situation: Situation): Promise<PlanView> {
  const { dataset, standing } = situation;
  const { hash, approvedBy } = standing.plan;
  const { common, review } = await commonView(workspace, situation, { kind: "plan" });
  return {
    ...common,
    ...(standing.stage === "plan" &&
      standing.cannotRun && { claims: null, blocked: standing.cannotRun }),
    subject: hash,
    signedBy: approvedBy === null ? [] : [approvedBy],
    isSigned: approvedBy !== null,
    isPassed: approvedBy !== null,
    plan: summarisePlan(dataset, standing.version),
    changes: review?.kind === "plan" && approvedBy === null ? review.changes : undefined,
    estimate: await plannedRuns(workspace, dataset, standing),
    judge: (await judgeAhead(workspace, situation)) ?? null,
  };
}
