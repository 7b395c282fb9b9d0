import { mkdirSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import type { Mount } from "./mounts.ts";
import type { Exit, Launch, Launched, Launcher } from "./launcher.ts";
import { spawnGroup } from "./process-group.ts";

/** A clean folder and a clean environment, and no more: the command can do what its user can. */
export function unconfinedLauncher(mounts: readonly Mount[]): Launcher {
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
