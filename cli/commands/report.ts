import type { Command } from "commander";
import type { ReportOptions } from "../../core/results/report.ts";
import { examples, positiveInteger, workspaceAction } from "../action.ts";
import { withTrustOptions } from "../trust-options.ts";

export function addReport(program: Command): void {
  withTrustOptions(program.command("report"))
    .description("verify a dataset, then show each variant's pass rate")
    .argument("<dataset>", "its name, or NAME@vN for a pinned version")
    .option("--provisional", "accept files that are not pinned; the plan must be approved")
    .option("--splits", "also show rates by environment, type, tier, defect class and layer")
    .option("--volume <runs>", "project cost and time to this many runs", positiveInteger)
    .addHelpText(
      "after",
      examples(
        "report triage",
        "report triage --provisional",
        "report triage --splits --volume 10000",
        "report triage@v2 --json",
      ),
    )
    .action(
      workspaceAction<ReportOptions & { splits?: boolean }>(
        async ({ workspace, args: [reference = ""], options, terminal }) => {
          const { report } = await import("../../core/results/report.ts");
          const { gradingProgress } = await import("../views/grading.ts");
          const { showReport } = await import("../views/report.ts");
          const onProgress = gradingProgress(terminal);
          const result = await report(workspace, reference, { ...options, onProgress });
          return { json: result, text: () => showReport(result, options) };
        },
      ),
    );
}
