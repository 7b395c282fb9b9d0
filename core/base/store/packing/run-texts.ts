// A run's output and transcript as any database keeps them: short ones as text, long ones packed.
import type { Hash } from "../../../../schemas/primitives.ts";
import type { RunAccount } from "../../../../schemas/run.ts";
import { sha256 } from "../../system/hash.ts";
import type { ChunkStore } from "../chunk-store.ts";
import { decodeChunkList, encodeChunkList, HASH_BYTES, type ChunkRef } from "./chunk-list.ts";
import { cutIntoChunks } from "./chunker.ts";
import { damaged } from "./damaged.ts";
import { readChunks, writeChunks, type Packing } from "./chunks.ts";

/** The text itself, or a list of its chunks followed by its SHA-256. */
export type StoredText = string | Buffer;

interface TextPacking extends Packing {
  /** In UTF-16 code units. */
  shortestPacked: number;
}

// Runs are packed while others wait to write, hence a fast level. Grading reads every output, and
// few transcripts.
const OUTPUT: TextPacking = { format: "run-output", level: 3, shortestPacked: 16 * 1024 };
const TRANSCRIPT: TextPacking = { format: "run-transcript", level: 3, shortestPacked: 1024 };

export function packOutput(store: ChunkStore, output: string): Promise<StoredText> {
  return pack(store, output, OUTPUT);
}

export function packTranscript(store: ChunkStore, account: RunAccount): Promise<StoredText> {
  return pack(store, JSON.stringify(account), TRANSCRIPT);
}

/** Unpacking holds a packed text to it. */
export function hashOfText(stored: StoredText): Hash {
  return typeof stored === "string" ? sha256(stored) : stored.subarray(-HASH_BYTES).toString("hex");
}

/** A text's first chunk, and then its last. */
export async function* endsOfText(
  store: ChunkStore,
  stored: StoredText,
  part: string,
): AsyncGenerator<string> {
  if (typeof stored === "string") yield stored;
  const chunks = chunksOfText(stored);
  for (const chunk of [...chunks.slice(0, 1), ...chunks.slice(1).slice(-1)])
    for await (const piece of readChunks(store, [chunk], `a run's ${part}`)) yield piece.toString();
}

export function chunksOfText(stored: StoredText): ChunkRef[] {
  return typeof stored === "string" ? [] : decodeChunkList(stored.subarray(0, -HASH_BYTES));
}

async function pack(store: ChunkStore, text: string, packing: TextPacking): Promise<StoredText> {
  // Half a surrogate pair is hashed as U+FFFD, but would come back from SQLite as three of them.
  if (text.length < packing.shortestPacked) return text.replace(/\p{Cs}/gu, "\uFFFD");
  const bytes = Buffer.from(text);
  const chunks = await writeChunks(store, packing, cutIntoChunks([bytes]));
  return Buffer.concat([encodeChunkList(chunks), Buffer.from(sha256(bytes), "hex")]);
}

export async function unpackText(store: ChunkStore, stored: Buffer, part: string): Promise<string> {
  const owner = `a run's ${part}`;
  const chunks = chunksOfText(stored);
  const pieces: Buffer[] = [];
  for await (const piece of readChunks(store, chunks, owner)) pieces.push(piece);
  const bytes = Buffer.concat(pieces);
  if (sha256(bytes) !== hashOfText(stored)) throw damaged(`${owner} differs from its hash`);
  return bytes.toString();
}
