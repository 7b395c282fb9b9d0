import type { Hash } from "../../../../schemas/primitives.ts";
import type { ChunkStore, PackedChunk } from "../chunk-store.ts";
import { columnsOf } from "./connections.ts";
import type { Database } from "../shared/database.ts";

/** Sorted, so that two writers lock the rows that they share in the same order. */
export const INSERT_CHUNKS = `INSERT INTO chunks
  SELECT * FROM unnest($1::text[], $2::bigint[], $3::bytea[]) ORDER BY 1`;

export function chunkColumns(chunks: Iterable<PackedChunk>): unknown[][] {
  return columnsOf([...chunks].map(({ hash, dictionary, packed }) => [hash, dictionary, packed]));
}

/**
 * Chunks are committed before whatever lists them, and outside its transaction: nobody waits while
 * they are packed, and a failure leaves only chunks that the next try finds.
 */
export function postgresChunks(database: Database): ChunkStore {
  return {
    async knownChunks(hashes) {
      const sql = "SELECT hash FROM chunks WHERE hash = ANY($1)";
      return new Set((await database.tuples<[Hash]>(sql, [hashes])).flat());
    },
    async chunks(hashes) {
      const sql = "SELECT hash, dictionary, packed FROM chunks WHERE hash = ANY($1)";
      const found = await database.rows<PackedChunk>(sql, [hashes]);
      return new Map(found.map((chunk) => [chunk.hash, chunk]));
    },
    async addChunks(chunks) {
      if (chunks.length > 0)
        await database.write(`${INSERT_CHUNKS} ON CONFLICT DO NOTHING`, chunkColumns(chunks));
    },
    async dictionary(serial) {
      const sql = "SELECT chunk_list FROM dictionaries WHERE serial = $1";
      return (await database.tuples<[Buffer]>(sql, [serial]))[0]?.[0];
    },
    async latestDictionary(format) {
      const sql = "SELECT max(serial) FROM dictionaries WHERE format = $1";
      return (await database.tuples<[number | null]>(sql, [format]))[0]?.[0] ?? undefined;
    },
    addDictionary: (format, chunkList) =>
      database.transact(async (connection) => {
        const sql = "INSERT INTO dictionaries VALUES (DEFAULT, $1, $2) RETURNING serial";
        return Number((await connection.tuples<[number]>(sql, [format, chunkList]))[0]?.[0]);
      }),
  };
}
