import type { Command } from "commander";
import { GroundsealError } from "../../core/base/errors.ts";
import type { HtmlOptions } from "../../core/results/html/write-report.ts";
import type { Workspace } from "../../core/base/workspace/workspace.ts";
import type { Report } from "../../schemas/report.ts";
import { examples, positiveInteger, repeatable, workspaceAction } from "../action.ts";
import { paragraphs } from "../layout.ts";
import { withTrustOptions } from "../trust-options.ts";

interface Options extends HtmlOptions {
  splits?: boolean;
  html?: string;
}

export function addReport(program: Command): void {
  withTrustOptions(program.command("report"))
    .description("verify a dataset, then show each variant's pass rate")
    .argument("<dataset>", "its name, or NAME@vN for a pinned version")
    .option("--provisional", "accept files that are not pinned; the plan must be approved")
    .option("--splits", "also show rates by environment, type, tier, defect class and layer")
    .option("--volume <runs>", "project cost and time to this many runs", positiveInteger)
    .option("--html <file>", "also write the results as one self-contained page")
    .option("--public", "with --html: leave out the truth, and all cases but the examples")
    .option("--example <case>", "with --html: show runs of this case; repeatable", repeatable)
    .addHelpText(
      "after",
      examples(
        "report triage",
        "report triage --provisional",
        "report triage --splits --volume 10000",
        "report triage --html triage.html",
        "report triage@v2 --json",
      ),
    )
    .action(
      workspaceAction<Options>(async ({ workspace, args: [reference = ""], options, terminal }) => {
        const { gradingProgress } = await import("../views/grading.ts");
        const { showReport } = await import("../views/report.ts");
        const onProgress = gradingProgress(terminal);
        const result = await runReport(workspace, reference, { ...options, onProgress });
        return {
          json: result,
          text: () =>
            paragraphs(showReport(result, options), options.html && `Wrote ${options.html}.`),
        };
      }),
    );
}

/** The plotting library is slow to load, so only `--html` loads it. */
async function runReport(
  workspace: Workspace,
  reference: string,
  options: Options,
): Promise<Report> {
  if (options.html !== undefined) {
    const { writeHtmlReport } = await import("../../core/results/html/write-report.ts");
    return writeHtmlReport(workspace, reference, options.html, options);
  }
  if (options.public || options.example) {
    const message = "--public and --example apply only to the HTML report.";
    throw new GroundsealError("usage", message, "Add --html FILE.");
  }
  const { report } = await import("../../core/results/scores/report.ts");
  return report(workspace, reference, options);
}
