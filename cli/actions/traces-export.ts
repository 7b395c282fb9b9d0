import { dirname } from "node:path";
import { writeAtomically } from "../../core/base/system.ts";
import { requireWritable } from "../../core/results/transfer.ts";
import { exportRecord, findRecord, recordBytes } from "../../core/results/traces.ts";
import type { TraceExportFormat } from "../../schemas/trace-export.ts";
import { destinationOf, printBytes, type Destination } from "../destination.ts";
import { workspaceAction } from "../workspace-action.ts";

export default workspaceAction<Destination & { format?: TraceExportFormat }>(async (context) => {
  const { workspace, args, options, terminal } = context;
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
});
