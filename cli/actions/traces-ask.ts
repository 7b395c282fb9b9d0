import { askTraces } from "../../core/results/traces.ts";
import { indent, paragraphs } from "../layout.ts";
import { showRows, warnOn } from "../views/trace-rows.ts";
import { workspaceAction } from "../workspace-action.ts";

export default workspaceAction<{ maxRows: number }>(
  async ({ workspace, args: [name = ""], options: { maxRows }, terminal }) => {
    const result = await askTraces(workspace, name, { maxRows, warn: warnOn(terminal) });
    return {
      json: result,
      text: () =>
        paragraphs(
          showRows(result),
          "To adapt it, give this to `groundseal traces sql`:",
          indent(result.sql),
        ),
    };
  },
);
