import type { Store } from "../store.ts";
import { postgresArchive } from "./archive.ts";
import { postgresBlobs } from "./blobs.ts";
import { postgresChunks } from "./chunks.ts";
import { openDatabase, type Database, type DatabaseOptions } from "./database.ts";
import { postgresGrades } from "./grades.ts";
import { postgresPace } from "./pace.ts";
import { postgresReplies } from "./replies.ts";
import { writeRuns } from "./run-writer.ts";
import { postgresRuns } from "./runs.ts";
import { postgresTables } from "./tables.ts";
import { postgresTraces } from "./traces.ts";
import { postgresWork } from "./work.ts";

/** A workspace's part of a shared database. It needs no checkout. */
export async function openPostgresStore(
  url: string,
  workspaceId: string,
  options?: DatabaseOptions,
): Promise<Store> {
  return postgresStore(await openDatabase(url, workspaceId, options));
}

export function postgresStore(database: Database): Store {
  const chunks = postgresChunks(database);
  const archive = postgresArchive(database, chunks);
  return {
    ...archive,
    ...postgresBlobs(database, chunks),
    ...postgresGrades(database),
    ...postgresPace(database),
    ...postgresReplies(database),
    ...postgresRuns(database, chunks),
    ...postgresTraces(database, chunks),
    ...postgresWork(database, chunks),
    addRuns: (dataset, write) => writeRuns(database, chunks, dataset, write),
    variants: async (dataset) =>
      (await archive.archivedVariants(dataset)).flatMap((state) =>
        state.superseded ? [] : state.variant,
      ),
    variantStates: async (dataset) =>
      (await archive.archivedVariants(dataset)).map(({ variant }) => variant),
    tables: postgresTables(database),
    revision: async () => String(await database.tuples("SELECT sum(count) FROM commits")),
    close: () => database.close(),
  };
}
