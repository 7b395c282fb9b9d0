import type { Command } from "commander";
import type { ListOptions } from "../../core/audit/disputes/list-disputes.ts";
import { examples, positiveInteger, workspaceAction } from "../action.ts";

export function addDisputes(program: Command): void {
  program
    .command("disputes")
    .description("show the cases whose truth is in doubt, most suspect first")
    .argument("<dataset>")
    .option("--all", "add resolved disputes, and cases below the plan's threshold")
    .option("-e, --environment <name>", "only this environment")
    .option("--case <id>", "only this case, with its whole task")
    .option("--limit <count>", "show this many (default: 20, or all with --json)", positiveInteger)
    .addHelpText(
      "after",
      examples(
        "disputes triage",
        "disputes triage --case lsass-dump",
        "disputes triage --all --json",
      ),
    )
    .action(
      workspaceAction<ListOptions>(
        async ({ workspace, args: [dataset = ""], options, terminal }) => {
          const { listDisputes } = await import("../../core/audit/disputes/list-disputes.ts");
          const { showDisputes } = await import("../views/disputes.ts");
          const { gradingProgress } = await import("../views/grading.ts");
          const list = await listDisputes(workspace, dataset, {
            ...options,
            // The text says how many it leaves out, so it needs them all.
            limit: options.json ? options.limit : undefined,
            onProgress: gradingProgress(terminal),
          });
          return { json: list, text: () => showDisputes(list, options) };
        },
      ),
    );
}
