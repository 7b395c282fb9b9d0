import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** This code runs both from core/system/ and from a chunk in dist/, so the depth varies. */
function packageRoot(): string {
  let folder = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(folder, "package.json"))) {
    if (folder === dirname(folder)) throw new Error("groundseal's package.json is missing.");
    folder = dirname(folder);
  }
  return folder;
}

/** The path of a file that ships with groundseal, such as `packageFile("dist", "workflows.js")`. */
export function packageFile(...segments: string[]): string {
  return join(packageRoot(), ...segments);
}

export function packageVersion(): string {
  const manifest = readFileSync(packageFile("package.json"), "utf8");
  return (JSON.parse(manifest) as { version: string }).version;
}
