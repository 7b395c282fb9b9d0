import { plural } from "../../core/base/values.ts";
import { exportRuns } from "../../core/results/transfer.ts";
import { deliver, destinationOf, written, type Destination } from "../destination.ts";
import { workspaceAction } from "../workspace-action.ts";

export default workspaceAction<Destination>(async (context) => {
  const {
    workspace,
    args: [name = ""],
    terminal,
  } = context;
  const file = destinationOf(context);
  const { text, heldBackCases, cautions, ...made } = await exportRuns(workspace, name);
  for (const caution of cautions) terminal.say(caution);
  if (heldBackCases > 0) {
    terminal.say(
      `This export gives away the runs of ${plural(heldBackCases, "held-back case")}. Keep it private.`,
    );
  }
  await deliver(context, file, text);
  return file === undefined ? undefined : written({ ...made, file });
});
