import type { Hash } from "../../../schemas/primitives.ts";

export interface PackedChunk {
  /** Of the bytes before packing. */
  hash: Hash;
  dictionary: number | null;
  packed: Buffer;
}

/** The rows that `packing/` works on. They are only ever added, and the first under a key stands. */
export interface ChunkStore {
  knownChunks(hashes: readonly Hash[]): Promise<Set<Hash>>;
  chunks(hashes: readonly Hash[]): Promise<Map<Hash, PackedChunk>>;
  addChunks(chunks: readonly PackedChunk[]): Promise<void>;
  /** A dictionary is a list of stored chunks. */
  dictionary(serial: number): Promise<Buffer | undefined>;
  latestDictionary(format: string): Promise<number | undefined>;
  /** Its serial is higher than that of every dictionary before it. */
  addDictionary(format: string, chunkList: Buffer): Promise<number>;
}
