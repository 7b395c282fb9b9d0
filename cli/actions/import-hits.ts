import { runImporter } from "../../core/grading/datasets.ts";
import { plural } from "../../core/base/values.ts";
import { workspaceAction } from "../workspace-action.ts";

export default workspaceAction<{ dataset: string; encoding?: string; sheet?: string }>(
  async ({ workspace, args: [file = ""], options, onNote }) => {
    const result = await runImporter(workspace, "hits", { ...options, file, onNote });
    const text = `Imported ${plural(result.hits, "hit")} of ${plural(result.rules, "rule")} into ${result.dataset}.`;
    return { json: result, text: () => text };
  },
);
