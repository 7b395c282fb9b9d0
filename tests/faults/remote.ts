import { existsSync, rmSync, writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";

const HOOK = `#!/bin/sh
[ -e closed ] || exit 0
touch refused
echo "This repository takes no pushes today." >&2
exit 1
`;

/** A bare repository whose hook rejects pushes while it is closed. */
export interface Remote {
  folder: string;
  close(): void;
  /** True if it rejected a push meanwhile. */
  reopen(): boolean;
}

export async function makeRemote(
  folder: string,
  git: (...args: string[]) => Promise<string>,
): Promise<Remote> {
  await git("init", "--bare", folder);
  await git("remote", "add", "origin", folder);
  await writeFile(join(folder, "hooks/pre-receive"), HOOK, { mode: 0o755 });
  return {
    folder,
    close: () => writeFileSync(join(folder, "closed"), ""),
    reopen() {
      const hasRefused = existsSync(join(folder, "refused"));
      for (const name of ["closed", "refused"]) rmSync(join(folder, name), { force: true });
      return hasRefused;
    },
  };
}
