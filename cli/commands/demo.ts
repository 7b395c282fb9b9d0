import type { Command } from "commander";
import { shellWord } from "../../core/base/system/text.ts";
import type { Demo } from "../../schemas/demo.ts";
import { action, examples } from "../action.ts";
import { lines } from "../layout.ts";

export function addDemo(program: Command): void {
  program
    .command("demo")
    .description("run the whole pipeline on a copy of the example")
    .argument("[folder]", "where the copy goes (default: a temporary folder)")
    .option(
      "--model <name>",
      "a model of this workspace, to judge the hardest cases; it is paid for",
    )
    .addHelpText("after", examples("demo", "demo playground --yes", "demo --model claude"))
    .action(
      action<{ model?: string }>(async ({ args: [folder], options, terminal }) => {
        const { runDemo } = await import("../demo/tour.ts");
        const asks = terminal.isInteractive && !options.yes;
        const demo = await runDemo(terminal, { folder, asks, model: options.model });
        return { json: demo, text: () => showDemo(demo) };
      }),
    );
}

function showDemo({ workspace, dataset, hash, disputes }: Demo): string {
  return lines(
    `The audit disputed ${disputes.join(", ")}, and its key was corrected.`,
    `${dataset} was pinned with a throwaway key as ${hash}.`,
    "Grading refused a changed byte, which has been put back. To look around:",
    ...["status", "log", "report"].map(
      (command) => `  groundseal -C ${shellWord(workspace)} ${command} ${dataset}`,
    ),
  );
}
