import { listDisputes, type ListOptions } from "../../core/audit/disputes.ts";
import { showDisputes } from "../views/disputes.ts";
import { gradingProgress } from "../views/grading.ts";
import { workspaceAction } from "../workspace-action.ts";

export default workspaceAction<ListOptions>(
  async ({ workspace, args: [dataset = ""], options, terminal }) => {
    const list = await listDisputes(workspace, dataset, {
      ...options,
      // The text says how many it leaves out, so it needs them all.
      limit: options.json ? options.limit : undefined,
      onProgress: gradingProgress(terminal),
    });
    return { json: list, text: () => showDisputes(list, options) };
  },
);
