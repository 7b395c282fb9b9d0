import { moveStore } from "../../core/pipeline/setup.ts";
import type { StoreMoved } from "../../schemas/store.ts";
import { table } from "../layout.ts";
import { workspaceAction } from "../workspace-action.ts";

const KINDS = ["runs", "grades", "replies", "blobs", "logs"] as const;

export default workspaceAction(async ({ workspace, terminal }) => {
  const moved = await moveStore(workspace, (text) => terminal.progress(text));
  return { json: moved, text: () => showMoved(moved) };
});

function showMoved(moved: StoreMoved): string {
  const rows = KINDS.map((kind) => [kind, `${moved[kind].added}`, `${moved[kind].present}`]);
  return [
    `Moved the local store into ${moved.to}, and verified it there.`,
    table([["", "added", "there already"], ...rows]),
    ...moved.notes,
    "The local store is as it was. It is not used while the shared one is configured.",
  ].join("\n");
}
