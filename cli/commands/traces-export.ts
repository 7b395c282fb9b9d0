import { dirname } from "node:path";
import type { Command } from "commander";
import { commandGroup, examples, workspaceAction } from "../action.ts";
import { destinationOf, OUTPUT, printBytes, type Destination } from "../destination.ts";

export function addTracesExport(program: Command): void {
  commandGroup(program, "traces", "store, query and export agents' logs")
    .command("export")
    .description("write the exact bytes of a stored log, or a run's record")
    .argument("<id>", "a source's or a run's id, or the start of it")
    .option(...OUTPUT)
    .addHelpText("after", examples("traces export 3fa9c1 --output run.eval"))
    .action(
      workspaceAction<Destination>(async (context) => {
        const { workspace, args } = context;
        const { findRecord, recordBytes } = await import("../../core/traces/find-record.ts");
        const { requireWritable } = await import("../../core/exporting/output-file.ts");
        const { writeAtomically } = await import("../../core/system/files.ts");
        const file = destinationOf(context);
        const store = await workspace.store();
        const record = await findRecord(store, args[0] ?? "");
        const bytes = recordBytes(store, record);
        if (file === undefined) {
          await printBytes(bytes);
          return undefined;
        }
        await requireWritable(workspace, file);
        await writeAtomically(file, bytes, dirname(file));
        const { kind, id } = record;
        return { json: { kind, id, file }, text: () => `Wrote ${kind} ${id} to ${file}.` };
      }),
    );
}
