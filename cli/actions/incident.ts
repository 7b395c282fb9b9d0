import { recordIncident, type IncidentRequest } from "../../core/audit/drafting.ts";
import { showIncident } from "../views/drafting.ts";
import { workspaceAction } from "../workspace-action.ts";

type Options = Omit<IncidentRequest, "dataset" | "files" | "events"> & { event?: string[] };

export default workspaceAction<Options>(
  async ({ workspace, args: [dataset = "", ...files], options }) => {
    const request = { ...options, dataset, files, events: options.event };
    const incident = await recordIncident(workspace, request);
    return { json: incident, text: () => showIncident(dataset, incident) };
  },
);
