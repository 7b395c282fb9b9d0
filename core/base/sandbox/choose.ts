import { homedir, tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { mkdirSync } from "node:fs";
import type { Settings } from "../../../schemas/settings.ts";
import { runProgram } from "../system/program.ts";
import { userCacheFolder } from "../system/user-folders.ts";
import { homeOf, type Workspace } from "../workspace/workspace.ts";
import { forbiddenFolders, type Mount } from "./mounts.ts";
import { sandboxLauncher } from "./bubblewrap.ts";
import { requireSandbox } from "./find.ts";
import type { Exit, Launch, Launched, Launcher } from "./launcher.ts";
import { spawnGroup } from "./process-group.ts";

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

/** A clean folder and a clean environment, and no more: the command can do what its user can. */
function unconfinedLauncher(mounts: readonly Mount[]): Launcher {
  const programs = mounts.flatMap((mount) => mount.programs ?? []);
  const path = [...programs, dirname(process.execPath), process.env.PATH ?? ""].join(delimiter);
  return ({ url }) =>
    Promise.resolve({ url, launch: (launch) => start(launch, path), release: () => undefined });
}

function start({ command, folder, env, stdio }: Launch, path: string): Launched {
  const [home, temporary] = [join(folder.root, "home"), join(folder.root, "tmp")];
  for (const empty of [home, temporary]) mkdirSync(empty);
  const child = spawnGroup(command, {
    cwd: join(folder.root, folder.start),
    env: { PATH: path, HOME: home, TMPDIR: temporary, ...env },
    stdio,
  });
  const exit = new Promise<Exit>((resolve, reject) => {
    child.on("error", reject).on("exit", (code, signal) => {
      resolve({ kind: "exited", status: signal ?? code ?? 0 });
    });
  });
  return { child, exit };
}
