import type { Command } from "commander";
import { shellWord } from "../../core/system/text.ts";
import type { Demo } from "../../schemas/demo.ts";
import { action, examples } from "../action.ts";
import { lines } from "../layout.ts";

export function addDemo(program: Command): void {
  program
    .command("demo")
    .description("run the whole pipeline on a copy of the example")
    .argument("[folder]", "where the copy goes; by default a temporary folder")
    .addHelpText("after", examples("demo", "demo playground --yes"))
    .action(
      action(async ({ args: [folder], options, terminal }) => {
        const { runDemo } = await import("../demo/tour.ts");
        const demo = await runDemo(folder, terminal, terminal.isInteractive && !options.yes);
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
