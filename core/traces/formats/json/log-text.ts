import { pipeline, Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { constants, createGunzip } from "node:zlib";
import { GroundsealError, messageOf, systemCodeOf } from "../../../errors.ts";
import type { Log } from "../format.ts";

const HEAD_BYTES = 2 ** 16;

export interface LogText {
  /** UTF-8, without a BOM. */
  chunks: AsyncIterable<Buffer>;
  /** Where the text starts in the log, unless it had to be unpacked or decoded. */
  offset?: number;
}

export async function logText(log: Log): Promise<LogText> {
  const isPacked = (await buffer(log.read(0, Math.min(2, log.size)))).toString("hex") === "1f8b";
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

async function take(chunks: AsyncIterable<Uint8Array>, length: number): Promise<Buffer> {
  let taken = Buffer.alloc(0);
  for await (const chunk of chunks) {
    taken = Buffer.concat([taken, chunk.subarray(0, length - taken.length)]);
    if (taken.length === length) break;
  }
  return taken;
}

async function* gunzip(log: Log): AsyncGenerator<Uint8Array> {
  const unpacked = createGunzip({ finishFlush: constants.Z_SYNC_FLUSH });
  try {
    // A failure of either stream is thrown by the iteration.
    yield* pipeline(Readable.from(log.read()), unpacked, () => undefined);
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
  const decoder = new TextDecoder(encoding);
  for await (const chunk of chunks) yield Buffer.from(decoder.decode(chunk, { stream: true }));
}

async function* asBuffers(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer> {
  for await (const chunk of chunks) yield Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
}
