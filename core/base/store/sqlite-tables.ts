/* eslint-disable @typescript-eslint/require-await -- SQLite answers at once; the interface allows for a network. */
import type { Database } from "better-sqlite3";
import { listFolderBlobs } from "./folder-blobs.ts";
import type { Tables } from "./inventory.ts";

export function sqliteTables(database: Database, blobFolder: string): Tables {
  return {
    select: async <Row>(sql: string, values: readonly unknown[] = []) =>
      database.prepare<unknown[], Row>(sql).all(...values),
    blobHashes: () => listFolderBlobs(blobFolder),
    fileFaults: async () =>
      database
        .prepare<[], string>("PRAGMA integrity_check")
        .pluck()
        .all()
        .filter((line) => line !== "ok"),
  };
}
