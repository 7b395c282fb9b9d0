import { queryTraces } from "../../core/results/traces.ts";
import { showRows, warnOn } from "../views/trace-rows.ts";
import { workspaceAction } from "../workspace-action.ts";

export default workspaceAction<{ maxRows: number; timeout: number }>(
  async ({ workspace, args: [sql = ""], options, terminal }) => {
    const { maxRows, timeout: seconds } = options;
    const result = await queryTraces(workspace, sql, {
      maxRows,
      seconds,
      warn: warnOn(terminal),
    });
    return { json: result, text: () => showRows(result) };
  },
);
