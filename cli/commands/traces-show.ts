import type { Command } from "commander";
import { commandGroup, examples, workspaceAction } from "../action.ts";

export function addTracesShow(program: Command): void {
  commandGroup(program, "traces", "keep logs of runs, and ask questions across them")
    .command("show")
    .description("print one run, step by step")
    .argument("<run>", "the start of its id, or [DATASET/]VARIANT/CASE/ROUND")
    .option("--full", "cut no text")
    .addHelpText(
      "after",
      examples("traces show 3fa85f64", "traces show careful/lsass-dump/1 --full"),
    )
    .action(
      workspaceAction<{ full?: boolean }>(async ({ workspace, args: [name = ""], options }) => {
        const { findTrace } = await import("../../core/results/traces/catalog/find-trace.ts");
        const { showTrace } = await import("../views/trace.ts");
        const found = await findTrace(workspace, name);
        return { json: found, text: () => showTrace(found, options) };
      }),
    );
}
