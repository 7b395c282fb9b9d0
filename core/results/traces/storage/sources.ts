import { createHash } from "node:crypto";
import type { Hash } from "../../../../schemas/primitives.ts";
import { GroundsealError } from "../../../base/errors.ts";
import {
  cutIntoChunks,
  damaged,
  decodeChunkList,
  encodeChunkList,
  readChunks,
  writeChunks,
  type StoredSource,
  type TraceStore,
} from "../../../base/store.ts";
import { sum } from "../../../base/values.ts";
import type { Log } from "../formats/format.ts";

const LEVEL = 5;

export interface Ingested {
  source: StoredSource;
  isNew: boolean;
  /** How much the database grew. It grows by whole pages. */
  bytesStored: number;
}

/** The source is added last, so a crash leaves at most whole chunks, which the next try reuses. */
export async function ingestLog(store: TraceStore, log: Log, format: string): Promise<Ingested> {
  const usedBefore = await store.bytesUsed();
  const hasher = createHash("sha256");
  async function* hashed(): AsyncGenerator<Uint8Array> {
    for await (const piece of log.read()) {
      hasher.update(piece);
      yield piece;
    }
  }
  const chunks = await writeChunks(store, { format, level: LEVEL }, cutIntoChunks(hashed()));
  const size = sum(chunks.map((chunk) => chunk.size));
  if (size !== log.size) {
    throw new GroundsealError(
      "invalid-input",
      `${log.name} changed while it was read: it had ${log.size} bytes, and then ${size}.`,
      "Try again when nothing is writing to it.",
    );
  }
  const source = { id: hasher.digest("hex"), file: log.name, format, size };
  const isNew = await store.addSource(source, encodeChunkList(chunks));
  return { source, isNew, bytesStored: (await store.bytesUsed()) - usedBefore };
}

/** A ranged read unpacks and checks only its chunks; a whole read also checks the source's hash. */
export async function storedLog(store: TraceStore, id: Hash): Promise<Log> {
  const source = await store.source(id);
  if (!source) {
    throw new GroundsealError(
      "invalid-input",
      `The store has no source ${id}.`,
      "Add the log with `groundseal traces ingest FILE`.",
    );
  }
  const { file, size } = source;
  const chunks = decodeChunkList(source.chunkList);
  async function* readWhole(): AsyncGenerator<Buffer> {
    const hasher = createHash("sha256");
    for await (const bytes of readChunks(store, chunks, file)) {
      hasher.update(bytes);
      yield bytes;
    }
    if (hasher.digest("hex") !== id) throw damaged(`${file} differs from its hash`);
  }
  async function* readRange(start: number, end: number): AsyncGenerator<Buffer> {
    let at = 0;
    for (const chunk of chunks) {
      if (at >= end) return;
      if (at + chunk.size > start) {
        for await (const bytes of readChunks(store, [chunk], file))
          yield bytes.subarray(Math.max(0, start - at), end - at);
      }
      at += chunk.size;
    }
  }
  return {
    name: file,
    size,
    read: (start = 0, end = size) =>
      start === 0 && end >= size ? readWhole() : readRange(start, end),
  };
}
