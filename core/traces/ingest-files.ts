import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { GroundsealError } from "../errors.ts";
import type { StoredSource, TraceStore } from "../store/trace-store.ts";
import { fileLog } from "./file-log.ts";
import type { Log, Warn } from "./formats/format.ts";
import { detectFormat, FORMAT_NAMES, readTraces } from "./formats/index.ts";
import { ingestLog } from "./storage/sources.ts";

export interface IngestedFiles {
  sources: (StoredSource & { isNew: boolean; traces: number })[];
  bytesIn: number;
  bytesStored: number;
}

interface Found {
  log: Log;
  format: string;
  traces: number;
}

/** Every log is read through before any is stored, so a bad file adds nothing. */
export async function ingestFiles(
  store: TraceStore,
  paths: readonly string[],
  warn: Warn,
): Promise<IngestedFiles> {
  const found: Found[][] = [];
  for (const path of paths) found.push(await logsAt(path, warn));
  const result: IngestedFiles = { sources: [], bytesIn: 0, bytesStored: 0 };
  for (const { log, format, traces } of found.flat()) {
    const { source, isNew, bytesStored } = await ingestLog(store, log, format);
    result.sources.push({ ...source, isNew, traces });
    result.bytesIn += source.size;
    result.bytesStored += bytesStored;
  }
  return result;
}

async function logsAt(path: string, warn: Warn): Promise<Found[]> {
  // `fileLog` says what is wrong with a path that cannot be looked at.
  const isFolder = (await stat(path).catch(() => undefined))?.isDirectory();
  const found: Found[] = [];
  for (const file of isFolder ? await filesBelow(path) : [path]) {
    const log = await fileLog(file);
    const format = await detectFormat(log);
    if (format !== undefined) found.push({ log, format, traces: await countTraces(log, warn) });
    else if (isFolder) warn(`Skipped ${file}: it is not a log of a known format.`);
  }
  if (found.length > 0) return found;
  throw new GroundsealError(
    "invalid-input",
    `${path} ${isFolder ? "holds no" : "is not a"} log of a known format.`,
    `The formats are: ${FORMAT_NAMES.join(", ")}.`,
  );
}

async function filesBelow(folder: string): Promise<string[]> {
  return (await readdir(folder, { recursive: true, withFileTypes: true }))
    .filter((entry) => !entry.isDirectory())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort();
}

async function countTraces(log: Log, warn: Warn): Promise<number> {
  const traces = readTraces(log, warn);
  let count = 0;
  while (!(await traces.next()).done) count++;
  return count;
}
