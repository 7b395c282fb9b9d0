import { findTrace } from "../../core/results/traces.ts";
import { showTrace } from "../views/trace.ts";
import { workspaceAction } from "../workspace-action.ts";

export default workspaceAction<{ full?: boolean }>(
  async ({ workspace, args: [name = ""], options }) => {
    const found = await findTrace(workspace, name);
    return { json: found, text: () => showTrace(found, options) };
  },
);
