import { plural } from "../../core/base/values.ts";
import { exportTraces } from "../../core/results/traces.ts";
import type { TraceExportFormat } from "../../schemas/trace-export.ts";
import { deliver, destinationOf, written, type Destination } from "../destination.ts";
import { workspaceAction } from "../workspace-action.ts";

export default workspaceAction<Destination & { format: TraceExportFormat }>(async (context) => {
  const {
    workspace,
    args,
    options: { format },
    terminal,
  } = context;
  const file = destinationOf(context);
  const { text, heldBackCases, cautions, ...made } = await exportTraces(
    workspace,
    args[0] ?? "",
    format,
  );
  for (const caution of cautions) terminal.say(caution);
  if (heldBackCases > 0) terminal.say(`Left out ${plural(heldBackCases, "held-back case")}.`);
  await deliver(context, file, text);
  return file === undefined ? undefined : written({ ...made, file });
});
