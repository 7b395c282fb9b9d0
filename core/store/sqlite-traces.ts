/* eslint-disable @typescript-eslint/require-await -- SQLite answers at once; the interface allows for a network. */
import type { Database } from "better-sqlite3";
import type { Hash } from "../../schemas/primitives.ts";
import type { PackedChunk, StoredSource, TraceStore } from "./trace-store.ts";

const SOURCE = "lower(hex(id)) AS id, file, format, size";
const HASHES = "(SELECT unhex(value) FROM json_each(?))";

export function sqliteTraces(
  database: Database,
  transact: <Result>(work: () => Promise<Result>) => Promise<Result>,
): TraceStore {
  const column = <Value>(sql: string) => database.prepare<unknown[], Value>(sql).pluck();
  const sources = database.prepare<[], StoredSource>(
    `SELECT ${SOURCE} FROM sources ORDER BY serial`,
  );
  const source = database.prepare<[Hash], StoredSource & { chunkList: Buffer }>(
    `SELECT ${SOURCE}, chunk_list AS chunkList FROM sources WHERE sources.id = unhex(?)`,
  );
  const addSource = database.prepare(
    "INSERT OR IGNORE INTO sources VALUES (NULL, unhex(?), ?, ?, ?, ?)",
  );
  const known = column<Hash>(`SELECT lower(hex(hash)) FROM chunks WHERE hash IN ${HASHES}`);
  const chunks = database.prepare<[string], PackedChunk>(
    `SELECT lower(hex(hash)) AS hash, dictionary, packed FROM chunks WHERE chunks.hash IN ${HASHES}`,
  );
  const addChunk = database.prepare("INSERT OR IGNORE INTO chunks VALUES (unhex(?), ?, ?)");
  const dictionary = column<Buffer>("SELECT chunk_list FROM dictionaries WHERE serial = ?");
  const latest = column<number | null>("SELECT max(serial) FROM dictionaries WHERE format = ?");
  const addDictionary = database.prepare("INSERT INTO dictionaries VALUES (NULL, ?, ?)");
  const used = column<number>(
    "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size",
  );
  return {
    sources: async () => sources.all(),
    source: async (id) => source.get(id),
    addSource: ({ id, file, format, size }, chunkList) =>
      transact(async () => addSource.run(id, file, format, size, chunkList).changes > 0),
    knownChunks: async (hashes) => new Set(known.all(JSON.stringify(hashes))),
    chunks: async (hashes) =>
      new Map(chunks.all(JSON.stringify(hashes)).map((chunk) => [chunk.hash, chunk])),
    addChunks: (added) =>
      transact(async () => {
        for (const chunk of added) addChunk.run(chunk.hash, chunk.dictionary, chunk.packed);
      }),
    dictionary: async (serial) => dictionary.get(serial),
    latestDictionary: async (format) => latest.get(format) ?? undefined,
    addDictionary: (format, chunkList) =>
      transact(async () => Number(addDictionary.run(format, chunkList).lastInsertRowid)),
    bytesUsed: async () => used.get() ?? 0,
  };
}
