import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { TemporaryWorkspace } from "./workspace.ts";

/** A bare repository beside the workspace, added as one of its remotes. */
export async function addRemote({ folder, git }: TemporaryWorkspace, name = "origin") {
  const path = join(folder, `${name}.git`);
  await git("init", "--quiet", "--bare", path);
  await git("remote", "add", name, path);
  const hook = join(path, "hooks", "pre-receive");
  return {
    path,
    tags: () => git("-C", path, "tag"),
    onReceive: (script: string) => writeFile(hook, `#!/bin/sh\n${script}\n`, { mode: 0o755 }),
    accept: () => rm(hook),
  };
}
