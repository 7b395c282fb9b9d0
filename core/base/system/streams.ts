import type { Readable } from "node:stream";

/** All of a stream, or nothing as soon as it is longer than `maxBytes`. The rest is discarded. */
export function readBounded(stream: Readable, maxBytes: number): Promise<Buffer | undefined> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let length = 0;
    stream.on("data", (chunk: Buffer) => {
      length += chunk.length;
      if (length <= maxBytes) chunks.push(chunk);
      else resolve(undefined);
    });
    stream.on("error", reject).on("close", () => resolve(Buffer.concat(chunks)));
  });
}

/** The last `maxBytes` of a stream. */
export function readTail(stream: Readable, maxBytes: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    let tail = Buffer.alloc(0);
    stream.on("data", (chunk: Buffer) => (tail = Buffer.concat([tail, chunk]).subarray(-maxBytes)));
    stream.on("error", reject).on("close", () => resolve(tail));
  });
}
