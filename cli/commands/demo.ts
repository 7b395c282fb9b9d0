import type { Command } from "commander";
import { action, examples } from "../action.ts";

export function addDemo(program: Command): void {
  program
    .command("demo")
    .description("run the whole pipeline on a copy of the example")
    .argument("[folder]", "where the copy goes; by default a temporary folder")
    .addHelpText("after", examples("demo", "demo playground --yes"))
    .action(
      action(async ({ args: [folder], options, terminal }) => {
        const { runDemo } = await import("../demo/tour.ts");
        const { showDemo } = await import("../demo/summary.ts");
        const demo = await runDemo(folder, terminal, terminal.isInteractive && !options.yes);
        return { json: demo, text: () => showDemo(demo) };
      }),
    );
}
