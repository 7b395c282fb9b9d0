import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { unlessMissing } from "../system/files.ts";
import { SETTINGS_FILE } from "../workspace/layout.ts";

export const STORE_VARIABLE = "GROUNDSEAL_STORE_URL";

/** The shared store's URL, if the workspace at `root` uses one. It may hold a password. */
export async function storeUrl(root: string): Promise<string | undefined> {
  const variable = process.env[STORE_VARIABLE]?.trim();
  if (variable) return variable;
  const bytes = await unlessMissing(readFile(join(root, SETTINGS_FILE)));
  // Most workspaces name none, and need not load a parser to say so. UTF-16 has NULs in between.
  if (!bytes?.toString("latin1").replaceAll("\0", "").includes("store")) return undefined;
  const { Settings } = await import("../../../schemas/settings.ts");
  const { readYamlFile } = await import("../workspace/yaml-file.ts");
  return readYamlFile(SETTINGS_FILE, bytes, Settings).store.url;
}
