import { exportResults, formatOfFile } from "../../core/results/transfer.ts";
import type { ReportOptions } from "../../core/results/reports.ts";
import type { ResultsFormat } from "../../schemas/export.ts";
import { deliver, destinationOf, written, type Destination } from "../destination.ts";
import { gradingProgress } from "../views/grading.ts";
import { workspaceAction } from "../workspace-action.ts";

export default workspaceAction<ReportOptions & Destination & { format?: ResultsFormat }>(
  async (context) => {
    const {
      workspace,
      args: [reference = ""],
      options,
      terminal,
    } = context;
    const file = destinationOf(context);
    const { text, cautions, ...made } = await exportResults(workspace, reference, {
      ...options,
      format: options.format ?? (file === undefined ? "csv" : formatOfFile(file)),
      onProgress: gradingProgress(terminal),
    });
    for (const caution of cautions) terminal.say(caution);
    await deliver(context, file, text);
    if (file === undefined) return undefined;
    return written({ ...made, file }, `the ${made.provisional ? "provisional " : ""}results of `);
  },
);
