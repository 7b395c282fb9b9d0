import { labelQueue } from "../../core/grading/detections/queue.ts";
import { LABELS_SHOWN } from "../commands/audit.ts";
import { showLabelQueue } from "../views/detections.ts";
import { workspaceAction } from "../workspace-action.ts";

export default workspaceAction<{ all?: boolean }>(
  async ({ workspace, args: [name = ""], options }) => {
    const queue = await labelQueue(workspace, name, options.all ? {} : { limit: LABELS_SHOWN });
    return { json: queue, text: () => showLabelQueue(name, queue) };
  },
);
