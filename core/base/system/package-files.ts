import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const HERE = dirname(fileURLToPath(import.meta.url));
/** This code runs both from core/base/system/ and from a chunk in dist/, so the depth varies. */
const ROOT = join(HERE, basename(HERE) === "dist" ? ".." : "../../..");

/** The path of a file that ships with groundseal, such as `packageFile("dist", "workflows.js")`. */
export function packageFile(...segments: string[]): string {
  return join(ROOT, ...segments);
}

export function packageVersion(): string {
  const manifest = readFileSync(packageFile("package.json"), "utf8");
  return (JSON.parse(manifest) as { version: string }).version;
}
