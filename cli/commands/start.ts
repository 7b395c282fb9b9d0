import type { Command } from "commander";
import { examples } from "../action.ts";
import { paragraphs } from "../layout.ts";
import { pipelineAction } from "../pipeline-action.ts";

export function addStart(program: Command): void {
  program
    .command("start")
    .description("begin or resume the pipeline, and take up any edit or new runs")
    .argument("<dataset>")
    .addHelpText("after", examples("start triage"))
    .action(
      pipelineAction(async ({ workspace, pipeline, dataset }) => {
        const { openDataset } = await import("../../core/dataset/loading/load.ts");
        const { plannedRuns } = await import("../../core/pipeline/standing/planned-runs.ts");
        const { showEstimate } = await import("../views/estimate.ts");
        const { showPlan } = await import("../views/plan.ts");
        const { exitStatusOf } = await import("../views/prediction.ts");
        const { showOutcome } = await import("../views/standing.ts");
        const outcome = await pipeline.start(dataset);
        const exitStatus = exitStatusOf(outcome.prediction);
        if (outcome.stage !== "plan")
          return { json: outcome, text: () => showOutcome(outcome), exitStatus };
        const planned = await openDataset(workspace, dataset);
        const estimate = await plannedRuns(workspace, planned, outcome);
        return {
          json: { ...outcome, estimate, plan: { ...planned.plan, ...outcome.plan } },
          text: () =>
            paragraphs(
              showPlan(planned, outcome.version),
              showEstimate(estimate),
              showOutcome(outcome),
            ),
        };
      }),
    );
}
