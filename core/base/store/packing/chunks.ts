import type { Hash } from "../../../../schemas/primitives.ts";
import { inBatches } from "../../system/collections.ts";
import { sha256, shortHash } from "../../system/hash.ts";
import type { ChunkStore, PackedChunk } from "../chunk-store.ts";
import { decodeChunkList, encodeChunkList, type ChunkRef } from "./chunk-list.ts";
import { damaged } from "./damaged.ts";
import { loadZstd } from "./zstd.ts";

export interface Dictionary {
  serial: number | null;
  chunks: ChunkRef[];
  bytes: Buffer;
}

/** The first byte keeps zstd from taking a log's own bytes for a trained dictionary's header. */
export const NO_DICTIONARY: Dictionary = { serial: null, chunks: [], bytes: Buffer.of(0) };
const CHUNKS_A_READ = 16;
const MOST_REMEMBERED = 128;
/** By the hash of their list, since a transaction that is rolled back frees its serials again. */
const remembered = new Map<Hash, Buffer>();

/** Each chunk is checked against its hash before it is handed on. `owner` is for messages. */
export async function* readChunks(
  store: ChunkStore,
  chunks: readonly ChunkRef[],
  owner: string,
): AsyncGenerator<Buffer> {
  let dictionary = NO_DICTIONARY;
  for (const batch of inBatches(chunks, CHUNKS_A_READ)) {
    const found = await store.chunks(batch.map(({ hash }) => hash));
    for (const { hash, size } of batch) {
      const chunk = found.get(hash);
      if (!chunk) throw damaged(`chunk ${shortHash(hash)} of ${owner} is missing`);
      if (chunk.dictionary !== dictionary.serial)
        dictionary = await loadDictionary(store, chunk.dictionary);
      const bytes = await unpack(chunk.packed, dictionary);
      if (bytes?.length !== size || sha256(bytes) !== hash)
        throw damaged(`chunk ${shortHash(hash)} of ${owner} differs from its hash`);
      yield bytes;
    }
  }
}

/** A test for chunks in any order, which loads each dictionary once. */
export function isChunkSound(store: ChunkStore): (chunk: PackedChunk) => Promise<boolean> {
  const dictionaries = new Map<number | null, Dictionary>();
  return async ({ hash, dictionary: serial, packed }) => {
    const dictionary = dictionaries.get(serial) ?? (await loadDictionary(store, serial));
    if (dictionaries.size < MOST_REMEMBERED) dictionaries.set(serial, dictionary);
    const bytes = await unpack(packed, dictionary);
    return bytes !== undefined && sha256(bytes) === hash;
  };
}

async function loadDictionary(store: ChunkStore, serial: number | null): Promise<Dictionary> {
  if (serial === null) return NO_DICTIONARY;
  const list = await store.dictionary(serial);
  if (!list) throw damaged(`dictionary ${serial} is missing`);
  const chunks = decodeChunkList(list);
  const bytes = remembered.get(sha256(list)) ?? (await joinChunks(store, serial, chunks));
  return { serial, chunks, bytes };
}

/** A dictionary is an earlier one and one more chunk, so each chunk is unpacked only once. */
async function joinChunks(store: ChunkStore, serial: number, chunks: ChunkRef[]): Promise<Buffer> {
  const last = chunks.at(-1);
  if (!last) return NO_DICTIONARY.bytes;
  const key = sha256(encodeChunkList(chunks));
  const known = remembered.get(key);
  if (known) return known;
  const row = (await store.chunks([last.hash])).get(last.hash);
  if ((row?.dictionary ?? 0) >= serial) throw damaged(`dictionary ${serial} depends on itself`);
  const parts = [await joinChunks(store, serial, chunks.slice(0, -1))];
  for await (const part of readChunks(store, [last], `dictionary ${serial}`)) parts.push(part);
  const bytes = Buffer.concat(parts);
  const [oldest] = remembered.keys();
  if (oldest !== undefined && remembered.size >= MOST_REMEMBERED) remembered.delete(oldest);
  remembered.set(key, bytes);
  return bytes;
}

async function unpack(packed: Buffer, dictionary: Dictionary): Promise<Buffer | undefined> {
  const zstd = await loadZstd();
  try {
    return zstd.unpack(packed, dictionary.bytes);
  } catch {
    return undefined;
  }
}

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
