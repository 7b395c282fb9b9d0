import type { Hash } from "../../../schemas/primitives.ts";
import type { ChunkStore } from "./chunk-store.ts";

export interface StoredSource {
  /** The SHA-256 of its bytes. */
  id: Hash;
  /** Its name when it was first ingested. */
  file: string;
  format: string;
  size: number;
}

/** Logs as compressed chunks. Rows are only ever added, and the first under a key stands. */
export interface TraceStore extends ChunkStore {
  /** Oldest first. */
  sources(): Promise<StoredSource[]>;
  source(id: Hash): Promise<(StoredSource & { chunkList: Buffer }) | undefined>;
  /** Whether it was new. Its chunks must be stored already. */
  addSource(source: StoredSource, chunkList: Buffer): Promise<boolean>;
  /** The room that the database takes, with its indexes and part-filled pages. */
  bytesUsed(): Promise<number>;
}
