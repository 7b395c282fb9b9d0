import { GroundsealError } from "../../core/base/errors.ts";
import type { HtmlOptions } from "../../core/results/transfer.ts";
import { report } from "../../core/results/reports.ts";
import { gradingProgress } from "../views/grading.ts";
import { showReport } from "../views/report.ts";
import { workspaceAction } from "../workspace-action.ts";

export default workspaceAction<HtmlOptions & { splits?: boolean }>(
  async ({ workspace, args: [reference = ""], options, terminal }) => {
    if (options.public || options.example) {
      const message = "--public and --example apply only to the HTML report.";
      throw new GroundsealError("usage", message, "Add --html FILE.");
    }
    const onProgress = gradingProgress(terminal);
    const result = await report(workspace, reference, { ...options, onProgress });
    return { json: result, text: () => showReport(result, options) };
  },
);
