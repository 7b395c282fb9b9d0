import { rebuildCatalog } from "../../core/results/traces.ts";
import { showRows, warnOn } from "../views/trace-rows.ts";
import { workspaceAction } from "../workspace-action.ts";

export default workspaceAction(async ({ workspace, terminal }) => {
  const result = await rebuildCatalog(workspace, warnOn(terminal));
  return { json: result, text: () => showRows(result) };
});
