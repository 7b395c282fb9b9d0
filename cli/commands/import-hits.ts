import type { Command } from "commander";
import { plural } from "../../core/base/system/text.ts";
import { commandGroup, examples, workspaceAction } from "../action.ts";

export function addImportHits(program: Command): void {
  commandGroup(program, "import", "bring in cases, saved answers, logs or a suite")
    .command("hits")
    .description("record what agents' rules hit, in a language that cannot be run here")
    .argument("<file>", "rows of rule (its text or its fingerprint) and id")
    .requiredOption("--dataset <name>", "a dataset that `import holdout` made")
    .addHelpText("after", examples("import hits hits.csv --dataset mail"))
    .action(
      workspaceAction<{ dataset: string }>(async ({ workspace, args: [file = ""], options }) => {
        const { importHits } =
          await import("../../core/grading/suites/holdout/importing/import-hits.ts");
        const result = await importHits(workspace, { dataset: options.dataset, file });
        const text = `Imported ${plural(result.hits, "hit")} of ${plural(result.rules, "rule")} into ${result.dataset}.`;
        return { json: result, text: () => text };
      }),
    );
}
