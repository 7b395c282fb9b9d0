import { realpathSync } from "node:fs";
import { join, sep } from "node:path";
import { userConfigFolder } from "../system/user-folders.ts";
import type { Workspace } from "../workspace/workspace.ts";

export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** Those of the paths that exist, with links resolved. */
export function realPaths(paths: readonly string[]): string[] {
  return paths.flatMap((path) => {
    try {
      return [realpathSync.native(path)];
    } catch {
      return [];
    }
  });
}

/** Where truth, other runs' answers and signing keys lie. No variant may ask for any of it. */
export function forbiddenFolders({ root, stateFolder }: Workspace): string[] {
  const inWorkspace = ["datasets", "certifications", ".git"].map((name) => join(root, name));
  return realPaths([...inWorkspace, stateFolder, userConfigFolder()]);
}
