import { join } from "node:path";
import { registerMergeDriver } from "../../dataset/merging/register.ts";
import { readTextIfPresent } from "../../base/system/files.ts";
import { SIGNERS_FILE } from "../../base/workspace/layout.ts";
import { writeWorkspaceFile, type Workspace } from "../../base/workspace/workspace.ts";

export async function readSignersFile(workspace: Workspace): Promise<string> {
  return (await readTextIfPresent(join(workspace.root, SIGNERS_FILE))) ?? "";
}

/** Edits take turns, so that none is lost. Returns whether the file changed. */
export async function editSignersFile(
  workspace: Workspace,
  edit: (text: string) => string | Promise<string>,
): Promise<boolean> {
  const { withLock } = await import("../../base/system/file-lock.ts");
  return withLock(join(workspace.stateFolder, "locks", "signers"), async () => {
    const before = await readSignersFile(workspace);
    const after = await edit(before);
    if (after !== before) await writeWorkspaceFile(workspace, SIGNERS_FILE, after);
    await registerMergeDriver(workspace.root);
    return after !== before;
  });
}
