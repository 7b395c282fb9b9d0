import type { Command } from "commander";
import { commandGroup, examples, workspaceAction } from "../action.ts";

export function addTracesDb(program: Command): void {
  commandGroup(program, "traces", "keep logs of runs, and ask questions across them")
    .command("db")
    .description("write one run as a stand-alone SQLite file, with its source")
    .argument("<run>", "the start of its id, or [DATASET/]VARIANT/CASE/ROUND")
    .option("-o, --output <file>", "write this file (default: the start of its id, and .db)")
    .addHelpText("after", examples("traces db 3fa85f64 --output run.db"))
    .action(
      workspaceAction<{ output?: string }>(async ({ workspace, args: [name = ""], options }) => {
        const { shortHash } = await import("../../core/base/system/hash.ts");
        const { findTrace } = await import("../../core/results/traces/catalog/find-trace.ts");
        const { writeTraceDatabase } =
          await import("../../core/results/traces/catalog/trace-database.ts");
        const found = await findTrace(workspace, name);
        const file = options.output ?? `${shortHash(found.run.id)}.db`;
        await writeTraceDatabase(workspace, found, file);
        return { json: { id: found.run.id, file }, text: () => `Wrote ${file}.` };
      }),
    );
}
