import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const folder = fileURLToPath(new URL("../../../shared/data", import.meta.url));

export const hasSharedData = existsSync(folder);

if (!hasSharedData) {
  process.stderr.write(`Skipping tests on real data: ${folder} is absent.\n`);
}

/** The path of a public data file. Their licences keep these files out of the repository. */
export function sharedData(relativePath: string): string {
  return join(folder, relativePath);
}
