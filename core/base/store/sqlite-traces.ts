/* eslint-disable @typescript-eslint/require-await -- SQLite answers at once; the interface allows for a network. */
import type { Database } from "better-sqlite3";
import type { Hash } from "../../../schemas/primitives.ts";
import type { ChunkStore } from "./chunk-store.ts";
import type { StoredSource, TraceStore } from "./trace-store.ts";

const SOURCE = "lower(hex(id)) AS id, file, format, size";

export function sqliteTraces(
  database: Database,
  transact: <Result>(work: () => Promise<Result>) => Promise<Result>,
  chunks: ChunkStore,
): TraceStore {
  const sources = database.prepare<[], StoredSource>(
    `SELECT ${SOURCE} FROM sources ORDER BY serial`,
  );
  const source = database.prepare<[Hash], StoredSource & { chunkList: Buffer }>(
    `SELECT ${SOURCE}, chunk_list AS chunkList FROM sources WHERE sources.id = unhex(?)`,
  );
  const addSource = database.prepare(
    "INSERT OR IGNORE INTO sources VALUES (NULL, unhex(?), ?, ?, ?, ?)",
  );
  const used = database
    .prepare<[], number>("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
    .pluck();
  return {
    sources: async () => sources.all(),
    source: async (id) => source.get(id),
    addSource: ({ id, file, format, size }, chunkList) =>
      transact(async () => addSource.run(id, file, format, size, chunkList).changes > 0),
    ...chunks,
    // Out of turn, it would see the chunks of a transaction that may yet be rolled back.
    knownChunks: (hashes) => transact(() => chunks.knownChunks(hashes)),
    addChunks: (added) => transact(() => chunks.addChunks(added)),
    addDictionary: (format, chunkList) => transact(() => chunks.addDictionary(format, chunkList)),
    bytesUsed: async () => used.get() ?? 0,
  };
}
