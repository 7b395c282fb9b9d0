import { sanityReport } from "../../core/audit/disputes.ts";
import { showSanity } from "../views/sanity.ts";
import { workspaceAction } from "../workspace-action.ts";

interface Options {
  environment?: string;
  all?: boolean;
}

export default workspaceAction<Options>(async ({ workspace, args: [name = ""], options }) => {
  const report = await sanityReport(workspace, name, options);
  return { json: report, text: () => showSanity(report, options.all) };
});
