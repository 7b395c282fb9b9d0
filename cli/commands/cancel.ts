import type { Command } from "commander";
import { examples, workspaceAction } from "../action.ts";

export function addCancel(program: Command): void {
  program
    .command("cancel")
    .description("stop a dataset's runs, and keep those that have finished")
    .argument("<dataset>")
    .addHelpText("after", examples("cancel triage"))
    .action(
      workspaceAction(async ({ workspace, args: [dataset = ""] }) => {
        const { cancelRuns } = await import("../../core/running/runs/cancel.ts");
        return {
          json: await cancelRuns(workspace, dataset),
          text: () =>
            `Any runs of ${dataset} stop now. Only \`groundseal start\`, \`approve plan\` or \`run\` makes more.`,
        };
      }),
    );
}
