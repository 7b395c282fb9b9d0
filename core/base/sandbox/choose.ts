import { homedir, tmpdir } from "node:os";
import { resolve } from "node:path";
import type { Settings } from "../../../schemas/settings.ts";
import { runProgram } from "../system/program.ts";
import { userCacheFolder } from "../system/user-folders.ts";
import { homeOf, type Workspace } from "../workspace/workspace.ts";
import type { Mount } from "./mounts.ts";
import { forbiddenFolders } from "./private-paths.ts";
import { sandboxLauncher } from "./bubblewrap.ts";
import { requireSandbox } from "./find.ts";
import type { Launcher } from "./launcher.ts";
import { unconfinedLauncher } from "./unconfined.ts";

export async function chooseLauncher(
  { settings, workspace }: { settings: Settings; workspace: Workspace },
  mounts: readonly Mount[],
): Promise<Launcher> {
  if (settings.sandbox === "none") return unconfinedLauncher(mounts);
  return sandboxLauncher(await requireSandbox(), mounts, await hiddenFolders(homeOf(workspace)));
}

async function hiddenFolders(workspace: Workspace): Promise<string[]> {
  const { root } = workspace;
  // The repository holds the truth too, and may lie above the workspace or beside it.
  const { ok, stdout } = await runProgram("git", ["-C", root, "rev-parse", "--git-common-dir"]);
  const repository = ok ? [resolve(root, stdout.trimEnd())] : [];
  const personal = [homedir(), tmpdir(), userCacheFolder()];
  return [root, ...repository, ...forbiddenFolders(workspace), ...personal];
}
