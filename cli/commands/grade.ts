import type { Command } from "commander";
import type { GradeOptions } from "../../core/grading/grades/grade.ts";
import { examples, workspaceAction } from "../action.ts";
import { listenerOf } from "../pipeline-action.ts";
import { withTrustOptions } from "../trust-options.ts";

export function addGrade(program: Command): void {
  withTrustOptions(program.command("grade"))
    .description("verify a dataset, then grade the runs that lack a grade")
    .argument("<dataset>", "its name, or NAME@vN for a pinned version")
    .option("--provisional", "accept files that are not pinned; the plan must be approved")
    .option("--fresh", "recompute the code checks' stored grades; no judge is asked again")
    .addHelpText("after", examples("grade triage", "grade triage --provisional", "grade triage@v2"))
    .action(
      workspaceAction<GradeOptions>(
        async ({ workspace, args: [reference = ""], options, terminal }) => {
          const { grade } = await import("../../core/grading/grades/grade.ts");
          const { gradingProgress, showGrading } = await import("../views/grading.ts");
          const { exitStatusOf } = await import("../views/prediction.ts");
          const onProgress = gradingProgress(terminal);
          const grading = await grade(workspace, reference, {
            ...options,
            onProgress,
            async fetchVerdicts(order) {
              const { openPipeline } = await import("../../temporal/pipeline.ts");
              const pipeline = openPipeline(workspace, listenerOf(terminal));
              return pipeline.fetchVerdicts(order).finally(() => pipeline.close());
            },
          });
          return {
            json: grading,
            text: () => showGrading(reference, grading),
            exitStatus: exitStatusOf(grading.prediction),
          };
        },
      ),
    );
}
