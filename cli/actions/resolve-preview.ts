import { previewResolutions } from "../../core/pipeline/reviewing.ts";
import { requestsOf, type ResolutionFlags } from "../resolution-flags.ts";
import { showPreview } from "../views/resolving.ts";
import { workspaceAction } from "../workspace-action.ts";

export default workspaceAction<ResolutionFlags>(
  async ({ workspace, args: [dataset = "", id], options, onNote }) => {
    const requests = await requestsOf(id, { ...options, onNote });
    const preview = await previewResolutions(workspace, dataset, requests, options);
    const closing = "Nothing was signed or written.";
    return { json: preview, text: () => `${showPreview(preview)}\n\n${closing}` };
  },
);
