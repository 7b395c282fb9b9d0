import type { StoredSource, TraceStore } from "../../base/store.ts";
import { logsAt, type FoundLog } from "./find-logs.ts";
import type { Log, Warn } from "./formats/format.ts";
import { readTraces } from "./formats/index.ts";
import { ingestLog } from "./storage/sources.ts";

export interface IngestedFiles {
  sources: (StoredSource & { isNew: boolean; traces: number })[];
  bytesIn: number;
  bytesStored: number;
}

/** Every log is read through before any is stored, so a bad file adds nothing. */
export async function ingestFiles(
  store: TraceStore,
  paths: readonly string[],
  warn: Warn,
): Promise<IngestedFiles> {
  const found: (FoundLog & { traces: number })[] = [];
  for (const path of paths) {
    for (const one of await logsAt(path, warn))
      found.push({ ...one, traces: await countTraces(one.log, warn) });
  }
  const result: IngestedFiles = { sources: [], bytesIn: 0, bytesStored: 0 };
  for (const { log, format, traces } of found) {
    const { source, isNew, bytesStored } = await ingestLog(store, log, format);
    result.sources.push({ ...source, isNew, traces });
    result.bytesIn += source.size;
    result.bytesStored += bytesStored;
  }
  return result;
}

async function countTraces(log: Log, warn: Warn): Promise<number> {
  const traces = readTraces(log, warn);
  let count = 0;
  while (!(await traces.next()).done) count++;
  return count;
}
