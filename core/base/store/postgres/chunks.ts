import type { Hash } from "../../../../schemas/primitives.ts";
import type { ChunkStore, PackedChunk } from "../chunk-store.ts";
import { sha256, shortHash } from "../../system/hash.ts";
import { decodeChunkList, encodeChunkList, type ChunkRef } from "../packing/chunk-list.ts";
import { cutIntoChunks } from "../packing/chunker.ts";
import { damaged } from "../packing/damaged.ts";
import { NO_DICTIONARY, readChunks } from "../packing/chunks.ts";
import { loadZstd } from "../packing/zstd.ts";
import type { BlobStore } from "../store.ts";
import { column, type Database } from "../shared/database.ts";
import { columnsOf } from "./connections.ts";

/** Sorted, so that two writers lock the rows that they share in the same order. */
const INSERT_CHUNKS = `INSERT INTO chunks
  SELECT * FROM unnest($1::text[], $2::bigint[], $3::bytea[]) ORDER BY 1`;

function chunkColumns(chunks: Iterable<PackedChunk>): unknown[][] {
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
      return new Set(await column<Hash>(database, sql, [hashes]));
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
      return (await column<Buffer>(database, sql, [serial]))[0];
    },
    async latestDictionary(format) {
      const sql = "SELECT max(serial) FROM dictionaries WHERE format = $1";
      return (await column<number | null>(database, sql, [format]))[0] ?? undefined;
    },
    addDictionary: (format, chunkList) =>
      database.transact(async (connection) => {
        const sql = "INSERT INTO dictionaries VALUES (DEFAULT, $1, $2) RETURNING serial";
        return Number((await column(connection, sql, [format, chunkList]))[0]);
      }),
  };
}

const CHUNKS_A_WRITE = 32;
const LEVEL = 1;
// As with a file, writing a blob again mends it.
const PUT_CHUNKS = `${INSERT_CHUNKS} ON CONFLICT (hash) DO UPDATE
  SET dictionary = NULL, packed = excluded.packed WHERE chunks.packed <> excluded.packed`;
const PUT_BLOB = `INSERT INTO blobs VALUES ($1, $2)
  ON CONFLICT (hash) DO UPDATE SET chunk_list = excluded.chunk_list`;

/** A blob is a list of chunks, written last, so it is whole or absent. Edited files share chunks. */
export function postgresBlobs(database: Database, chunks: ChunkStore): BlobStore {
  return {
    hasBlob: async (hash) =>
      (await database.rows("SELECT FROM blobs WHERE hash = $1", [hash])).length > 0,

    async putBlob(hash, content) {
      const zstd = await loadZstd();
      const list: ChunkRef[] = [];
      const waiting = new Map<Hash, PackedChunk>();
      for await (const bytes of cutIntoChunks(content)) {
        const chunk = { hash: sha256(bytes), size: bytes.length };
        list.push(chunk);
        const packed = zstd.pack(bytes, NO_DICTIONARY.bytes, LEVEL);
        waiting.set(chunk.hash, { hash: chunk.hash, dictionary: null, packed });
        if (waiting.size < CHUNKS_A_WRITE) continue;
        await database.write(PUT_CHUNKS, chunkColumns(waiting.values()));
        waiting.clear();
      }
      await database.transact(async (connection) => {
        if (waiting.size > 0) await connection.run(PUT_CHUNKS, chunkColumns(waiting.values()));
        await connection.run(PUT_BLOB, [hash, encodeChunkList(list)]);
      });
    },

    async *openBlob(hash) {
      const owner = `blob ${shortHash(hash)}`;
      const sql = "SELECT chunk_list FROM blobs WHERE hash = $1";
      const [row] = await database.tuples<[Buffer]>(sql, [hash]);
      if (!row) throw damaged(`${owner} is missing`);
      yield* readChunks(chunks, decodeChunkList(row[0]), owner);
    },
  };
}
