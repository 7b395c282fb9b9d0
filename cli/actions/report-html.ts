import { writeHtmlReport, type HtmlOptions } from "../../core/results/transfer.ts";
import { paragraphs } from "../layout.ts";
import { gradingProgress } from "../views/grading.ts";
import { showReport } from "../views/report.ts";
import { workspaceAction } from "../workspace-action.ts";

export default workspaceAction<HtmlOptions & { splits?: boolean; html: string }>(
  async ({ workspace, args: [reference = ""], options, terminal }) => {
    const onProgress = gradingProgress(terminal);
    const result = await writeHtmlReport(workspace, reference, options.html, {
      ...options,
      onProgress,
    });
    return {
      json: result,
      text: () => paragraphs(showReport(result, options), `Wrote ${options.html}.`),
    };
  },
);
