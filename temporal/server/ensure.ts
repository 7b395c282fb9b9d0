import { readFileSync } from "node:fs";
import { withLock, writeAtomically } from "../../core/base/system.ts";
import { ServerRecord } from "../../schemas/temporal.ts";
import type { TemporalOptions } from "../session.ts";
import { databaseId } from "./database.ts";
import type { ServerFiles } from "./files.ts";
import { isFree } from "./ports.ts";
import { isServer, killServers } from "./processes.ts";
import { startServer } from "./start.ts";

/** The workspace's one server: the running one if it is sound, else a new one. */
export function ensureServer(
  files: ServerFiles,
  options: TemporalOptions,
  requiredPort?: number,
): Promise<ServerRecord> {
  return withLock(files.startLock, async () => {
    const record = readRecord(files.record);
    const isSameFile = record && record.databaseId === databaseId(files.database);
    const isSamePath = record?.database === files.database;
    if (isSameFile && isSamePath && isServer(record.pid, files.database)) return record;

    // Any other server here was never seen to be ready, or its file was deleted or replaced.
    killServers(files.database);
    // A moved workspace takes its file along. A copy has a file of its own, and no claim.
    if (isSameFile && !isSamePath) killServers(record.database);

    // Commands that are connected to the last server go on knocking at its port.
    const lastPort = isSamePath && (await isFree(record.port)) ? record.port : undefined;
    return recordServer(files, await startServer(files, options, requiredPort ?? lastPort));
  });
}

function readRecord(file: string): ServerRecord | undefined {
  try {
    return ServerRecord.parse(JSON.parse(readFileSync(file, "utf8")));
  } catch {
    return undefined;
  }
}

async function recordServer(
  { database, record: file, folder }: ServerFiles,
  { pid, port }: { pid: number; port: number },
): Promise<ServerRecord> {
  const record = {
    version: 1,
    pid,
    port,
    database,
    databaseId: databaseId(database) ?? "",
  } as const;
  await writeAtomically(file, `${JSON.stringify(record)}\n`, folder);
  return record;
}
