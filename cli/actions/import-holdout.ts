import { runImporter, type ImportOptions } from "../../core/grading/datasets.ts";
import { plural } from "../../core/base/values.ts";
import type { HoldoutImported } from "../../schemas/holdout.ts";
import { firstFew, lines, paragraphs } from "../layout.ts";
import { showNext } from "../views/next.ts";
import { workspaceAction } from "../workspace-action.ts";

export default workspaceAction<ImportOptions<"holdout">>(
  async ({ workspace, options, terminal }) => {
    const onProgress = (message: string): void => terminal.progress(message);
    const result = await runImporter(workspace, "holdout", { ...options, onProgress });
    return { json: result, text: () => describe(result) };
  },
);

function describe({ dataset, imported, rules, events, mutations, notes }: HoldoutImported): string {
  return paragraphs(
    `Imported ${plural(imported, "case")} into ${dataset}, from ${plural(rules, "rule")} and ${plural(events, "event")}, with ${plural(mutations, "mutated attack")}.`,
    lines(...firstFew(notes)),
    showNext({ command: `groundseal start ${dataset}`, why: "once you have added a variant" }),
  );
}
