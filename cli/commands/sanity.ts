import type { Command } from "commander";
import { examples, workspaceAction } from "../action.ts";

interface Options {
  environment?: string;
  all?: boolean;
}

export function addSanity(program: Command): void {
  program
    .command("sanity")
    .description("list the cases that a bad agent passes, or that give their truth away")
    .argument("<dataset>")
    .option("-e, --environment <name>", "only this environment")
    .option("--all", "every weakness, not only the first few of each environment")
    .addHelpText("after", examples("sanity triage", "sanity triage --environment aws --json"))
    .action(
      workspaceAction<Options>(async ({ workspace, args: [name = ""], options }) => {
        const { sanityReport } = await import("../../core/audit/sanity/sanity-report.ts");
        const { showSanity } = await import("../views/sanity.ts");
        const report = await sanityReport(workspace, name, options);
        return { json: report, text: () => showSanity(report, options.all) };
      }),
    );
}
