import type { Hash } from "../../../../schemas/primitives.ts";
import { sha256, shortHash } from "../../system/hash.ts";
import type { ChunkStore, PackedChunk } from "../chunk-store.ts";
import { decodeChunkList, encodeChunkList, type ChunkRef } from "../packing/chunk-list.ts";
import { cutIntoChunks } from "../packing/chunker.ts";
import { damaged } from "../packing/damaged.ts";
import { NO_DICTIONARY, readChunks } from "../packing/read-chunks.ts";
import { loadZstd } from "../packing/zstd.ts";
import type { BlobStore } from "../store.ts";
import { chunkColumns, INSERT_CHUNKS } from "./chunks.ts";
import type { Database } from "../shared/database.ts";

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
