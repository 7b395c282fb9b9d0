import { dirname } from "node:path";
import { Option, type Command } from "commander";
import type { TraceExportFormat } from "../../schemas/trace-export.ts";
import { commandGroup, examples, workspaceAction } from "../action.ts";
import { destinationOf, OUTPUT, printBytes, type Destination } from "../destination.ts";

const FORMATS = ["otlp", "atif"] satisfies TraceExportFormat[];

export function addTracesExport(program: Command): void {
  commandGroup(program, "traces", "keep logs of runs, and ask questions across them")
    .command("export")
    .description("write the exact bytes of a stored log, or a run's record")
    .argument("<id>", "a source's or a run's id, or the start of it")
    .addOption(new Option("--format <format>", "convert its runs, one to a line").choices(FORMATS))
    .option(...OUTPUT)
    .addHelpText(
      "after",
      examples("traces export 3fa9c1 --output run.eval", "traces export 3fa9c1 --format otlp"),
    )
    .action(
      workspaceAction<Destination & { format?: TraceExportFormat }>(async (context) => {
        const { workspace, args, options, terminal } = context;
        const { findRecord, recordBytes } =
          await import("../../core/results/traces/find-record.ts");
        const { exportRecord } = await import("../../core/results/traces/export/export-record.ts");
        const { requireWritable } = await import("../../core/results/exporting/output-file.ts");
        const { writeAtomically } = await import("../../core/base/system/files.ts");
        const file = destinationOf(context);
        const store = await workspace.store();
        const record = await findRecord(store, args[0] ?? "");
        const bytes = options.format
          ? exportRecord(workspace, record, options.format, (text) => terminal.say(text))
          : recordBytes(store, record);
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
