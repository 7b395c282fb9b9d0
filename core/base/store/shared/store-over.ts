import type { ArchiveWriter } from "../archive-store.ts";
import type { ChunkStore } from "../chunk-store.ts";
import type { BlobStore, RunWriter, Store, Tables } from "../store.ts";
import type { Database } from "./database.ts";
import { paceQueries } from "./pace.ts";
import { replyQueries } from "./replies.ts";
import { runQueries } from "./runs.ts";
import { sourceQueries } from "./sources.ts";
import { workQueries } from "./work.ts";

/** What each database does in its own way, mostly for speed. */
export interface OwnParts
  extends
    BlobStore,
    ChunkStore,
    Omit<Tables, "select">,
    Pick<
      Store,
      "runsOf" | "addGrades" | "setBaselines" | "settleClaim" | "bytesUsed" | "revision"
    > {
  /** One transaction: if `write` throws, nothing is added. */
  writeRuns: <Result>(
    dataset: string,
    write: (writer: RunWriter & ArchiveWriter) => Promise<Result>,
  ) => Promise<Result>;
}

export function storeOver(database: Database, own: OwnParts): Store {
  return {
    ...own,
    ...runQueries(database, own),
    ...workQueries(database),
    ...paceQueries(database),
    ...replyQueries(database),
    ...sourceQueries(database),
    addRuns: own.writeRuns,
    restore: own.writeRuns,
    tables: {
      select: (sql, values) => database.rows(sql, values),
      blobHashes: () => own.blobHashes(),
      fileFaults: () => own.fileFaults(),
    },
    close: () => database.close(),
  };
}
