import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { STORE_VARIABLE } from "../store/credentials.ts";
import { unlessMissing } from "../system/files.ts";
import { SETTINGS_FILE } from "./layout.ts";

/** The shared store's URL, if the workspace at `root` uses one. It may hold a password. */
export async function storeUrl(root: string): Promise<string | undefined> {
  const variable = process.env[STORE_VARIABLE]?.trim();
  if (variable) return variable;
  const bytes = await unlessMissing(readFile(join(root, SETTINGS_FILE)));
  // Most workspaces name none, and need not load a parser to say so. UTF-16 has NULs in between.
  if (!bytes?.toString("latin1").replaceAll("\0", "").includes("store")) return undefined;
  const { Settings } = await import("../../../schemas/settings.ts");
  const { readYamlFile } = await import("./yaml-file.ts");
  return readYamlFile(SETTINGS_FILE, bytes, Settings).store.url;
}
