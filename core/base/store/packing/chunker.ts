import { hash } from "node:crypto";

const MIN_BYTES = 32 * 1024;
const MAX_BYTES = 256 * 1024;
/** Fifteen bits are zero once in 32 KiB, so chunks average 64 KiB. */
const BOUNDARY_MASK = -1 << 17;
const GEAR = Int32Array.from({ length: 256 }, (_, byte) =>
  hash("sha256", Uint8Array.of(byte), "buffer").readInt32LE(),
);

/** Cuts where the content says (a gear hash, as in FastCDC), so an insertion moves no later cut. */
export async function* cutIntoChunks(
  content: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
): AsyncGenerator<Buffer> {
  let rest = Buffer.alloc(0);
  function* cutDownTo(bytesLeft: number): Generator<Buffer> {
    while (rest.length > bytesLeft) {
      const end = firstBoundary(rest);
      yield rest.subarray(0, end);
      rest = rest.subarray(end);
    }
  }
  for await (const piece of content) {
    rest = Buffer.concat([rest, piece]);
    yield* cutDownTo(MAX_BYTES);
  }
  yield* cutDownTo(0);
}

function firstBoundary(bytes: Buffer): number {
  const limit = Math.min(bytes.length, MAX_BYTES);
  let rolling = 0;
  for (let at = MIN_BYTES; at < limit; at++) {
    rolling = ((rolling << 1) + (GEAR[bytes[at] ?? 0] ?? 0)) | 0;
    if ((rolling & BOUNDARY_MASK) === 0) return at + 1;
  }
  return limit;
}
