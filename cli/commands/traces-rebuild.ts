import type { Command } from "commander";
import { commandGroup, examples, workspaceAction } from "../action.ts";

export function addTracesRebuild(program: Command): void {
  commandGroup(program, "traces", "keep logs of runs, and ask questions across them")
    .command("rebuild")
    .description("build the catalog afresh from the store")
    .addHelpText("after", examples("traces rebuild"))
    .action(
      workspaceAction(async ({ workspace, terminal }) => {
        const { rebuildCatalog } = await import("../../core/results/traces/catalog/rebuild.ts");
        const { showRows, warnOn } = await import("../views/trace-rows.ts");
        const result = await rebuildCatalog(workspace, warnOn(terminal));
        return { json: result, text: () => showRows(result) };
      }),
    );
}
