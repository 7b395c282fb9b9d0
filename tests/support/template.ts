import { cp, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { makeKey } from "../../core/base/records/keys.ts";
import "./own-git.ts";

export const MAINTAINER = "maintainer@example.com";

/** Fills a folder with `home`, which holds a maintainer's key, and a new `workspace`. */
export async function initialise(folder: string) {
  const { initWorkspace } = await import("../../core/pipeline/setup/init.ts");
  const [root, home] = [join(folder, "workspace"), join(folder, "home")];
  const key = join(home, "maintainer");
  await makeKey(key, MAINTAINER);
  await writeFile(join(home, ".gitconfig"), `[user]\nname = Maintainer\nemail = ${MAINTAINER}\n`);
  await initWorkspace(root, { key, email: MAINTAINER, ownRepository: true });
}

let isLent = false;

/**
 * Like `initialise`, but by copying the one that the global set-up made, which is far cheaper. Only
 * one copy lives at a time, so that two workspaces never share an id or a key. Returns its release.
 */
export async function initialiseQuickly(folder: string) {
  const template = process.env.WORKSPACE_TEMPLATE;
  if (!template || isLent) return initialise(folder).then(() => () => undefined);
  isLent = true;
  await cp(template, folder, { recursive: true, preserveTimestamps: true });
  return () => void (isLent = false);
}
