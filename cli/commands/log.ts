import type { Command } from "commander";
import { examples, workspaceAction } from "../action.ts";

export function addLog(program: Command): void {
  program
    .command("log")
    .description("show each version: who signed what, and what changed")
    .argument("<dataset>")
    .addHelpText("after", examples("log triage"))
    .action(
      workspaceAction(async ({ workspace, args: [dataset = ""] }) => {
        const { versionLog } = await import("../../core/pipeline/versions/log.ts");
        const { showLog } = await import("../views/log.ts");
        const log = await versionLog(workspace, dataset);
        return { json: log, text: () => showLog(log) };
      }),
    );
}
