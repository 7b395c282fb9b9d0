import type { Command } from "commander";
import type { FileMerge } from "../../schemas/merging.ts";
import { action, examples } from "../action.ts";
import { firstFew, lines } from "../layout.ts";

export function addMergeFile(program: Command): void {
  program
    .command("merge-file")
    .description("merge a file of cases, labels or signers; git calls this as a merge driver")
    .argument("<base>", "the common ancestor's version")
    .argument("<ours>", "our version, which the result replaces")
    .argument("<theirs>", "their version")
    .argument("<path>", "where the file lies in the repository")
    .addHelpText("after", examples("merge-file base ours theirs datasets/quiz/north/cases/a.jsonl"))
    .action(
      action(async ({ args: [base = "", ours = "", theirs = "", path = ""] }) => {
        const { mergeFile } = await import("../../core/dataset/merging/merge-file.ts");
        const result = await mergeFile(path, { base, ours, theirs });
        return { json: result, text: () => showMerge(result), exitStatus: result.merged ? 0 : 1 };
      }),
    );
}

function showMerge({ path, merged, conflicts }: FileMerge): string {
  if (merged) return `Merged ${path}.`;
  if (conflicts.length === 0) return `Both sides changed the same lines of ${path}.`;
  return lines(
    ...firstFew(conflicts.map((id) => `Both sides changed case ${id} in ${path}.`)),
    "Keep one side between the markers and finish the merge. `groundseal status` then says what to settle.",
  );
}
