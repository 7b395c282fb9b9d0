import { plural } from "../../core/base/system/text.ts";
import { importHits } from "../../core/grading/suites/holdout/importing/import-hits.ts";
import { workspaceAction } from "../workspace-action.ts";

export default workspaceAction<{ dataset: string; encoding?: string }>(
  async ({ workspace, args: [file = ""], options, onNote }) => {
    const result = await importHits(workspace, { ...options, file, onNote });
    const text = `Imported ${plural(result.hits, "hit")} of ${plural(result.rules, "rule")} into ${result.dataset}.`;
    return { json: result, text: () => text };
  },
);
