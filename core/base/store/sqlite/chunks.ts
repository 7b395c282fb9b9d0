/* eslint-disable @typescript-eslint/require-await -- SQLite answers at once; the interface allows for a network. */
import type { Database, Statement } from "better-sqlite3";
import type { Hash } from "../../../../schemas/primitives.ts";
import type { ChunkStore, PackedChunk } from "../chunk-store.ts";

const HASHES = "(SELECT unhex(value) FROM json_each(?))";

/** It begins no transaction, so its writes are part of the caller's. */
export function sqliteChunks(database: Database): ChunkStore {
  const column = <Value>(sql: string): Statement<unknown[], Value> =>
    database.prepare<unknown[], Value>(sql).pluck();
  const known = column<Hash>(`SELECT lower(hex(hash)) FROM chunks WHERE hash IN ${HASHES}`);
  const chunks = database.prepare<[string], PackedChunk>(
    `SELECT lower(hex(hash)) AS hash, dictionary, packed FROM chunks WHERE chunks.hash IN ${HASHES}`,
  );
  const addChunk = database.prepare("INSERT OR IGNORE INTO chunks VALUES (unhex(?), ?, ?)");
  const dictionary = column<Buffer>("SELECT chunk_list FROM dictionaries WHERE serial = ?");
  const latest = column<number | null>("SELECT max(serial) FROM dictionaries WHERE format = ?");
  const addDictionary = database.prepare("INSERT INTO dictionaries VALUES (NULL, ?, ?)");
  return {
    knownChunks: async (hashes) => new Set(known.all(JSON.stringify(hashes))),
    chunks: async (hashes) =>
      new Map(chunks.all(JSON.stringify(hashes)).map((chunk) => [chunk.hash, chunk])),
    async addChunks(added) {
      for (const chunk of added) addChunk.run(chunk.hash, chunk.dictionary, chunk.packed);
    },
    dictionary: async (serial) => dictionary.get(serial),
    latestDictionary: async (format) => latest.get(format) ?? undefined,
    addDictionary: async (format, chunkList) =>
      Number(addDictionary.run(format, chunkList).lastInsertRowid),
  };
}
