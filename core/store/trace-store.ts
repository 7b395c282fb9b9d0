import type { Hash } from "../../schemas/primitives.ts";

export interface StoredSource {
  /** The SHA-256 of its bytes. */
  id: Hash;
  /** Its name when it was first ingested. */
  file: string;
  format: string;
  size: number;
}

export interface PackedChunk {
  /** Of the bytes before packing. */
  hash: Hash;
  dictionary: number | null;
  packed: Buffer;
}

/** Logs as compressed chunks. Rows are only ever added, and the first under a key stands. */
export interface TraceStore {
  /** Oldest first. */
  sources(): Promise<StoredSource[]>;
  source(id: Hash): Promise<(StoredSource & { chunkList: Buffer }) | undefined>;
  /** Whether it was new. Its chunks must be stored already. */
  addSource(source: StoredSource, chunkList: Buffer): Promise<boolean>;
  knownChunks(hashes: readonly Hash[]): Promise<Set<Hash>>;
  chunks(hashes: readonly Hash[]): Promise<Map<Hash, PackedChunk>>;
  addChunks(chunks: readonly PackedChunk[]): Promise<void>;
  /** A dictionary is a list of stored chunks. */
  dictionary(serial: number): Promise<Buffer | undefined>;
  latestDictionary(format: string): Promise<number | undefined>;
  addDictionary(format: string, chunkList: Buffer): Promise<number>;
  /** The room that the database takes, with its indexes and part-filled pages. */
  bytesUsed(): Promise<number>;
}
