import type { PackedChunk, TraceStore } from "../../store/trace-store.ts";
import { inBatches } from "../../system/collections.ts";
import { sha256, shortHash } from "../../system/hash.ts";
import { decodeChunkList, type ChunkRef } from "./chunk-list.ts";
import { damaged } from "./damaged.ts";
import { loadZstd } from "./zstd.ts";

export interface Dictionary {
  serial: number | null;
  chunks: ChunkRef[];
  bytes: Buffer;
}

/** The first byte keeps zstd from taking a log's own bytes for a trained dictionary's header. */
const NO_DICTIONARY: Dictionary = { serial: null, chunks: [], bytes: Buffer.of(0) };
const CHUNKS_A_READ = 16;
const loadedByStore = new WeakMap<TraceStore, Map<number, Dictionary>>();

/** Each chunk is checked against its hash before it is handed on. */
export async function* readChunks(
  store: TraceStore,
  chunks: readonly ChunkRef[],
): AsyncGenerator<Buffer> {
  for (const batch of inBatches(chunks, CHUNKS_A_READ)) {
    const found = await store.chunks(batch.map(({ hash }) => hash));
    for (const { hash, size } of batch) {
      const chunk = found.get(hash);
      if (!chunk) throw damaged(`chunk ${shortHash(hash)} is missing`);
      const bytes = await unpack(store, chunk);
      if (bytes?.length !== size || sha256(bytes) !== hash)
        throw damaged(`chunk ${shortHash(hash)} differs from its hash`);
      yield bytes;
    }
  }
}

/** A dictionary's chunks were packed with earlier dictionaries only. */
export async function loadDictionary(
  store: TraceStore,
  serial: number | null,
): Promise<Dictionary> {
  if (serial === null) return NO_DICTIONARY;
  const loaded = loadedByStore.get(store) ?? new Map<number, Dictionary>();
  loadedByStore.set(store, loaded);
  const known = loaded.get(serial);
  if (known) return known;
  const list = await store.dictionary(serial);
  if (!list) throw damaged(`dictionary ${serial} is missing`);
  const chunks = decodeChunkList(list);
  const rows = await store.chunks(chunks.map(({ hash }) => hash));
  if ([...rows.values()].some(({ dictionary }) => (dictionary ?? 0) >= serial))
    throw damaged(`dictionary ${serial} depends on itself`);
  const parts = [NO_DICTIONARY.bytes];
  for await (const bytes of readChunks(store, chunks)) parts.push(bytes);
  const dictionary = { serial, chunks, bytes: Buffer.concat(parts) };
  loaded.set(serial, dictionary);
  return dictionary;
}

async function unpack(store: TraceStore, chunk: PackedChunk): Promise<Buffer | undefined> {
  const zstd = await loadZstd();
  const dictionary = await loadDictionary(store, chunk.dictionary);
  try {
    return zstd.unpack(chunk.packed, dictionary.bytes);
  } catch {
    return undefined;
  }
}
