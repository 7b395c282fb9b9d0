import type { Hash } from "../../../../schemas/primitives.ts";
import { requireKnownFormat } from "../known-format.ts";
import { damaged } from "./damaged.ts";

export interface ChunkRef {
  hash: Hash;
  size: number;
}

const VERSION = 1;
export const HASH_BYTES = 32;
const ENTRY_BYTES = HASH_BYTES + 4;

/** A version byte, then each chunk's SHA-256 and big-endian size. */
export function encodeChunkList(chunks: readonly ChunkRef[]): Buffer {
  const list = Buffer.alloc(1 + chunks.length * ENTRY_BYTES);
  list.writeUInt8(VERSION);
  chunks.forEach(({ hash, size }, index) => {
    const at = 1 + index * ENTRY_BYTES;
    list.write(hash, at, "hex");
    list.writeUInt32BE(size, at + HASH_BYTES);
  });
  return list;
}

export function decodeChunkList(list: Buffer): ChunkRef[] {
  requireKnownFormat("A stored list of chunks", list[0] ?? 0, VERSION);
  if (list.length % ENTRY_BYTES !== 1) throw damaged("a list of chunks is cut short");
  return Array.from({ length: (list.length - 1) / ENTRY_BYTES }, (_, index) => {
    const at = 1 + index * ENTRY_BYTES;
    return {
      hash: list.toString("hex", at, at + HASH_BYTES),
      size: list.readUInt32BE(at + HASH_BYTES),
    };
  });
}
