import { existsSync } from "node:fs";
import { join } from "node:path";
import { userCacheFolder } from "../core/system/user-folders.ts";
import { say } from "./benchmark.ts";
import { timed } from "./measure.ts";

/** Installs a package once, outside the project, and returns the `node_modules` that holds it. */
export function installedPackages(name: string, version: string, path = process.env.PATH): string {
  const prefix = join(userCacheFolder(), "bench", `${name}-${version}`);
  // npm writes the lock file last, so an interrupted installation is repeated.
  if (!existsSync(join(prefix, "package-lock.json"))) {
    say(`Installing ${name} ${version} into ${prefix}…`);
    timed({
      command: ["npm", "install", "--prefix", prefix, "--no-audit", `${name}@${version}`],
      cwd: ".",
      env: { ...process.env, PATH: path },
    });
  }
  return join(prefix, "node_modules");
}
