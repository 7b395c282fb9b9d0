import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { GroundsealError } from "../../base/errors.ts";
import { isFolder } from "../../base/system.ts";
import { fileLog } from "./file-log.ts";
import type { Log, Warn } from "./formats/format.ts";
import { detectFormat, FORMAT_NAMES } from "./formats/index.ts";

export interface FoundLog {
  log: Log;
  format: string;
}

/** The log at a path, or those below it. */
export async function logsAt(path: string, warn: Warn): Promise<FoundLog[]> {
  const isWalked = await isFolder(path);
  const found: FoundLog[] = [];
  for (const file of isWalked ? await filesBelow(path) : [path]) {
    const log = await fileLog(file);
    const format = await detectFormat(log);
    if (format !== undefined) found.push({ log, format });
    else if (isWalked) warn(`Skipped ${file}: it is not a log of a known format.`);
  }
  if (found.length > 0) return found;
  throw new GroundsealError(
    "invalid-input",
    `${path} ${isWalked ? "holds no" : "is not a"} log of a known format.`,
    `The formats are: ${FORMAT_NAMES.join(", ")}.`,
  );
}

async function filesBelow(folder: string): Promise<string[]> {
  return (await readdir(folder, { recursive: true, withFileTypes: true }))
    .filter((entry) => !entry.isDirectory())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort();
}
