import type { Hash } from "../../../../schemas/primitives.ts";
import type { ChunkStore, PackedChunk } from "../chunk-store.ts";

const BATCH_BYTES = 2 * 2 ** 20;

/** For one piece of work that writes many chunks, in few round trips. Call `flush` at its end. */
export function batchedChunks(store: ChunkStore): ChunkStore & { flush(): Promise<void> } {
  const waiting = new Map<Hash, PackedChunk>();
  const dictionaries = new Map<number, Buffer | undefined>();
  const latest = new Map<string, number | undefined>();
  let waitingBytes = 0;

  async function flush(): Promise<void> {
    await store.addChunks([...waiting.values()]);
    waiting.clear();
    waitingBytes = 0;
  }
  return {
    flush,
    // Packing a stored chunk again costs less than asking about each.
    knownChunks: (hashes) => Promise.resolve(new Set(hashes.filter((hash) => waiting.has(hash)))),
    chunks: (hashes) => flush().then(() => store.chunks(hashes)),
    async addChunks(chunks) {
      for (const chunk of chunks) {
        waiting.set(chunk.hash, chunk);
        waitingBytes += chunk.packed.length;
      }
      if (waitingBytes >= BATCH_BYTES) await flush();
    },
    async dictionary(serial) {
      if (!dictionaries.has(serial)) dictionaries.set(serial, await store.dictionary(serial));
      return dictionaries.get(serial);
    },
    async latestDictionary(format) {
      if (!latest.has(format)) latest.set(format, await store.latestDictionary(format));
      return latest.get(format);
    },
    async addDictionary(format, chunkList) {
      await flush();
      const serial = await store.addDictionary(format, chunkList);
      latest.set(format, serial);
      dictionaries.set(serial, chunkList);
      return serial;
    },
  };
}

const CHUNKS_AHEAD = 64;

/** For reading many short texts in order: a read also fetches the next of the `upcoming` chunks. */
export function readingAhead(store: ChunkStore, upcoming: readonly Hash[]): ChunkStore {
  const batched = batchedChunks(store);
  const places = new Map(upcoming.map((hash, place) => [hash, place]));
  let fetched = new Map<Hash, PackedChunk>();
  return {
    ...batched,
    async chunks(hashes) {
      if (hashes.every((hash) => fetched.has(hash))) return fetched;
      const place = places.get(hashes[0] ?? "");
      if (place === undefined) return store.chunks(hashes);
      fetched = await store.chunks([...hashes, ...upcoming.slice(place, place + CHUNKS_AHEAD)]);
      return fetched;
    },
  };
}
