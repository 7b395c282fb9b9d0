import { join } from "node:path";
import { Kit } from "../../../schemas/kit.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import { fillRunFolder, withTemporaryFolder } from "../../base/sandbox/run-folder.ts";
import { getBytes, getJson } from "../../base/store/json-blobs.ts";
import { mapConcurrently } from "../../base/system/collections.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";

const FILES_AT_ONCE = 8;

/**
 * Lends `work` a kit as a workspace of its own, with every file checked against its hash. Without a
 * kit, it gets the worker's own checkout.
 */
export async function withKit<Result>(
  home: Workspace,
  kit: Hash | undefined,
  work: (workspace: Workspace) => Promise<Result>,
): Promise<Result> {
  if (!kit) return work(home);
  const store = await home.store();
  const { files: listed, variants } = await getJson(store, kit, Kit);
  const files = await mapConcurrently(listed, FILES_AT_ONCE, async ({ hash, ...file }) => ({
    ...file,
    bytes: await getBytes(store, hash),
  }));
  return withTemporaryFolder(async (folder) => {
    const { root, start } = await fillRunFolder(folder, files, []);
    const unpacked = join(root, start);
    // Records are written by renaming, which needs a scratch folder on the same disk.
    return work({ ...home, root: unpacked, scratch: join(root, "scratch"), home, variants });
  });
}
