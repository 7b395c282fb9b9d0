import { spawn } from "node:child_process";
import { mkdirSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import type { Mount } from "../mounts.ts";
import type { Exit, Launch, Launched, Launcher } from "./launcher.ts";

/** Descriptor 3 closes when groundseal dies, however it dies. The whole group is killed then. */
const WITH_LIFELINE = '(read _ <&3; kill -s KILL 0) >/dev/null 2>&1 & exec "$@" 3<&-';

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
  const child = spawn("/bin/sh", ["-c", WITH_LIFELINE, "sh", ...command], {
    cwd: join(folder.root, folder.start),
    env: { PATH: path, HOME: home, TMPDIR: temporary, ...env },
    stdio: [...stdio, "pipe"],
    detached: true,
  });
  const exit = new Promise<Exit>((resolve, reject) => {
    child.on("error", reject).on("exit", (code, signal) => {
      child.stdio[3]?.destroy();
      resolve({ kind: "exited", status: signal ?? code ?? 0 });
    });
  });
  return { child, exit };
}
