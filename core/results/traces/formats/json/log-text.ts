import { pipeline, Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { constants, createGunzip } from "node:zlib";
import { GroundsealError, messageOf, systemCodeOf } from "../../../../base/errors.ts";
import { decoderFor } from "../../../../base/workspace.ts";
import type { Log } from "../format.ts";
import { requireModestExpansion } from "./limits.ts";

const HEAD_BYTES = 2 ** 16;

export interface LogText {
  /** UTF-8, without a BOM. */
  chunks: AsyncIterable<Buffer>;
  /** Where the text starts in the log, unless it had to be unpacked or decoded. */
  offset?: number;
}

export async function logText(log: Log): Promise<LogText> {
  const isPacked = await isGzipped(log);
  const bytes = (): AsyncIterable<Uint8Array> => (isPacked ? gunzip(log) : log.read());
  const mark = (await take(bytes(), 3)).toString("hex");
  if (/^(fffe|..00)/.test(mark)) return { chunks: decode(bytes(), "utf-16le") };
  if (/^(feff|00)/.test(mark)) return { chunks: decode(bytes(), "utf-16be") };
  if (isPacked) return { chunks: decode(bytes(), "utf-8") };
  const offset = mark === "efbbbf" ? 3 : 0;
  return { chunks: asBuffers(log.read(offset)), offset };
}

/** The start of the text, from which its format is told. */
export async function logHead(log: Log): Promise<Buffer> {
  return take((await logText(log)).chunks, HEAD_BYTES);
}

export async function isGzipped(log: Log): Promise<boolean> {
  return (await buffer(log.read(0, Math.min(2, log.size)))).toString("hex") === "1f8b";
}

/** Where `content`, which reads as `text` and lies at `start`, is without the space around it. */
export function trimmedRange(
  text: string,
  start: number,
  content: Buffer,
): { start: number; end: number } {
  const before = Buffer.byteLength(text.slice(0, text.length - text.trimStart().length));
  const after = Buffer.byteLength(text.slice(text.trimEnd().length));
  return { start: start + before, end: start + content.length - after };
}

async function take(chunks: AsyncIterable<Uint8Array>, length: number): Promise<Buffer> {
  let taken = Buffer.alloc(0);
  for await (const chunk of chunks) {
    taken = Buffer.concat([taken, chunk.subarray(0, length - taken.length)]);
    if (taken.length === length) break;
  }
  return taken;
}

async function* gunzip(log: Log): AsyncGenerator<Uint8Array> {
  const unpacked = createGunzip({ finishFlush: constants.Z_SYNC_FLUSH, chunkSize: HEAD_BYTES });
  // A failure of either stream is thrown by the iteration.
  const chunks: AsyncIterable<Buffer> = pipeline(
    Readable.from(log.read()),
    unpacked,
    () => undefined,
  );
  let size = 0;
  try {
    for await (const chunk of chunks) {
      size += chunk.length;
      requireModestExpansion(log, size);
      yield chunk;
    }
  } catch (error) {
    if (!systemCodeOf(error)?.startsWith("Z_")) throw error;
    const message = `${log.name} cannot be unpacked: ${messageOf(error)}.`;
    throw new GroundsealError("invalid-input", message, "Copy the log again.");
  }
}

async function* decode(
  chunks: AsyncIterable<Uint8Array>,
  encoding: string,
): AsyncGenerator<Buffer> {
  const decodeNext = decoderFor(encoding);
  for await (const chunk of chunks) yield Buffer.from(decodeNext(chunk));
}

async function* asBuffers(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer> {
  for await (const chunk of chunks) yield Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
}
