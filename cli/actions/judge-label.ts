import { labelRun, type LabelRequest } from "../../core/grading/judges.ts";
import { showLabelled } from "../views/judge.ts";
import { workspaceAction } from "../workspace-action.ts";

export default workspaceAction<Omit<LabelRequest, "dataset" | "case">>(
  async ({ workspace, args, options }) => {
    const [dataset = "", caseId = ""] = args;
    const labelled = await labelRun(workspace, { ...options, dataset, case: caseId });
    return { json: labelled, text: () => showLabelled(labelled) };
  },
);
