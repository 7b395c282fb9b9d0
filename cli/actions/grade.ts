import { grade, type GradeOptions } from "../../core/grading/grades.ts";
import { gradingProgress, showGrading } from "../views/grading.ts";
import { exitStatusOf } from "../views/prediction.ts";
import { workspaceAction } from "../workspace-action.ts";

export default workspaceAction<GradeOptions>(
  async ({ workspace, args: [reference = ""], options, terminal }) => {
    const onProgress = gradingProgress(terminal);
    const grading = await grade(workspace, reference, {
      ...options,
      onProgress,
      async fetchVerdicts(order) {
        // Grading by code alone must not load Temporal.
        const { openPipelineOn } = await import("../pipeline-action.ts");
        const pipeline = openPipelineOn(workspace, terminal);
        return pipeline.fetchVerdicts(order).finally(() => pipeline.close());
      },
    });
    return {
      json: grading,
      text: () => showGrading(reference, grading),
      exitStatus: exitStatusOf(grading.prediction),
    };
  },
);
