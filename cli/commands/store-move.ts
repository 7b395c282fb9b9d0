import type { Command } from "commander";
import type { StoreMoved } from "../../schemas/store.ts";
import { commandGroup, examples, workspaceAction } from "../action.ts";
import { table } from "../layout.ts";

const KINDS = ["runs", "grades", "replies", "blobs", "logs"] as const;

export function addStoreMove(program: Command): void {
  commandGroup(program, "store", "look after the store of runs, grades and snapshots")
    .command("move")
    .description("copy the local store into the one that GROUNDSEAL_STORE_URL or store.url names")
    .addHelpText("after", examples("store move"))
    .action(
      workspaceAction(async ({ workspace, terminal }) => {
        const { moveStore } = await import("../../core/pipeline/upkeep/move-store.ts");
        const moved = await moveStore(workspace, (text) => terminal.progress(text));
        return { json: moved, text: () => showMoved(moved) };
      }),
    );
}

function showMoved(moved: StoreMoved): string {
  const rows = KINDS.map((kind) => [kind, `${moved[kind].added}`, `${moved[kind].present}`]);
  return [
    `Moved the local store into ${moved.to}, and verified it there.`,
    table([["", "added", "there already"], ...rows]),
    ...moved.notes,
    "The local store is as it was. It is not used while the shared one is configured.",
  ].join("\n");
}
