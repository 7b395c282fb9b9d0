import { mergeFile } from "../../core/dataset/editing.ts";
import type { FileMerge } from "../../schemas/merging.ts";
import { action } from "../action.ts";
import { firstFew, lines } from "../layout.ts";

export default action(async ({ args: [base = "", ours = "", theirs = "", path = ""] }) => {
  const result = await mergeFile(path, { base, ours, theirs });
  return { json: result, text: () => showMerge(result), exitStatus: result.merged ? 0 : 1 };
});

function showMerge({ path, merged, conflicts }: FileMerge): string {
  if (merged) return `Merged ${path}.`;
  if (conflicts.length === 0) return `Both sides changed the same lines of ${path}.`;
  return lines(
    ...firstFew(conflicts.map((id) => `Both sides changed case ${id} in ${path}.`)),
    "Keep one side between the markers and finish the merge. `groundseal status` then says what to settle.",
  );
}
