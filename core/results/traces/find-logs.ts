import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { createReadStream } from "node:fs";
import { GroundsealError, systemCodeOf } from "../../base/errors.ts";
import { isFolder } from "../../base/system.ts";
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

/** A file as a log. One that is still growing is read up to the size that it has now. */
export async function fileLog(path: string): Promise<Log> {
  const status = await stat(path).catch((error: unknown) => {
    if (systemCodeOf(error) !== "ENOENT") throw error;
    throw new GroundsealError("not-found", `${path} does not exist.`, "Check the path.");
  });
  if (!status.isFile()) {
    throw new GroundsealError("invalid-input", `${path} is not a file.`, "Name the log itself.");
  }
  return {
    name: path,
    size: status.size,
    async *read(start = 0, end = status.size) {
      const last = Math.min(end, status.size) - 1;
      if (start <= last)
        yield* createReadStream(path, { start, end: last, highWaterMark: 2 ** 18 });
    },
  };
}
