import { sha256, shortHash } from "../../system/hash.ts";
import type { ChunkStore } from "../chunk-store.ts";
import { encodeChunkList, type ChunkRef } from "./chunk-list.ts";
import { loadDictionary, type Dictionary } from "./read-chunks.ts";
import { loadZstd } from "./zstd.ts";

export interface Packing {
  /** Content of one format shares a dictionary. */
  format: string;
  /** Of zstd. Reading does not depend on it. */
  level: number;
}

/** Past either limit a dictionary stops growing, since every chunk pays to load it. */
const DICTIONARY_BYTES = 512 * 1024;
const DICTIONARY_CHUNKS = 32;

/** Stores the chunks that are new. A format's first chunks become the dictionary of the later. */
export async function writeChunks(
  store: ChunkStore,
  { format, level }: Packing,
  chunks: AsyncIterable<Buffer>,
): Promise<ChunkRef[]> {
  const zstd = await loadZstd();
  let dictionary = await loadDictionary(store, (await store.latestDictionary(format)) ?? null);
  const written: ChunkRef[] = [];
  for await (const bytes of chunks) {
    const chunk = { hash: sha256(bytes), size: bytes.length };
    written.push(chunk);
    if ((await store.knownChunks([chunk.hash])).size > 0) continue;
    const packed = zstd.pack(bytes, dictionary.bytes, level);
    if (sha256(zstd.unpack(packed, dictionary.bytes)) !== chunk.hash)
      throw new Error(`Chunk ${shortHash(chunk.hash)} does not survive compression.`);
    await store.addChunks([{ hash: chunk.hash, dictionary: dictionary.serial, packed }]);
    // Bytes that do not compress, as in a zip file, would teach a dictionary nothing.
    if (hasRoom(dictionary) && packed.length < bytes.length / 2) {
      const longer = encodeChunkList([...dictionary.chunks, chunk]);
      dictionary = await loadDictionary(store, await store.addDictionary(format, longer));
    }
  }
  return written;
}

function hasRoom({ bytes, chunks }: Dictionary): boolean {
  return bytes.length < DICTIONARY_BYTES && chunks.length < DICTIONARY_CHUNKS;
}
