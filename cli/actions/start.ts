import { openDataset } from "../../core/grading/datasets.ts";
import { plannedRuns } from "../../core/pipeline/certifying.ts";
import { paragraphs } from "../layout.ts";
import { pipelineAction } from "../pipeline-action.ts";
import { showEstimate } from "../views/estimate.ts";
import { showPlan } from "../views/plan.ts";
import { exitStatusOf } from "../views/prediction.ts";
import { showOutcome } from "../views/standing.ts";

export default pipelineAction(async ({ workspace, pipeline, dataset }) => {
  const outcome = await pipeline.start(dataset);
  const exitStatus = exitStatusOf(outcome.prediction);
  if (outcome.stage !== "plan")
    return { json: outcome, text: () => showOutcome(outcome), exitStatus };
  const planned = await openDataset(workspace, dataset);
  const estimate = await plannedRuns(workspace, planned, outcome);
  return {
    json: { ...outcome, estimate, plan: { ...planned.plan, ...outcome.plan } },
    text: () =>
      paragraphs(showPlan(planned, outcome.version), showEstimate(estimate), showOutcome(outcome)),
  };
});
