import { cancelRuns } from "../../core/running/runs.ts";
import { workspaceAction } from "../workspace-action.ts";

export default workspaceAction(async ({ workspace, args: [dataset = ""] }) => {
  return {
    json: await cancelRuns(workspace, dataset),
    text: () =>
      `Any runs of ${dataset} stop now. Only \`groundseal start\`, \`approve plan\` or \`run\` makes more.`,
  };
});
