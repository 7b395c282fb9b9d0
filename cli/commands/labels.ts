import type { Command } from "commander";
import { examples, workspaceAction } from "../action.ts";

const USUAL_LIMIT = 50;

export function addLabels(program: Command): void {
  program
    .command("labels")
    .description("list the events that detections have hit and that have no label")
    .argument("<dataset>")
    .option("--all", `not only the ${USUAL_LIMIT} that were hit most`)
    .addHelpText("after", examples("labels triage", "labels triage --all --json"))
    .action(
      workspaceAction<{ all?: boolean }>(async ({ workspace, args: [name = ""], options }) => {
        const { labelQueue } = await import("../../core/grading/detections/queue.ts");
        const { showLabelQueue } = await import("../views/detections.ts");
        const queue = await labelQueue(workspace, name, options.all ? {} : { limit: USUAL_LIMIT });
        return { json: queue, text: () => showLabelQueue(name, queue) };
      }),
    );
}
