import { createHash } from "node:crypto";
import { closeSync, constants, fstatSync, openSync, read, readSync } from "node:fs";
import { promisify } from "node:util";
import type { Hash } from "../../../schemas/primitives.ts";

const CHUNK_BYTES = 1 << 20;
/** Hashed in some tens of milliseconds, which the rest of the process can wait. */
const SHORT_FILE_BYTES = 16 << 20;

const readChunk = promisify(read);
/** Shared by all short files. None is hashed while another is. */
const shortFileChunk = Buffer.allocUnsafe(1 << 17);

export async function hashFile(file: string): Promise<Hash> {
  const descriptor = openSync(file, constants.O_RDONLY | constants.O_NOFOLLOW);
  try {
    const isShort = fstatSync(descriptor).size <= SHORT_FILE_BYTES;
    return isShort ? hashAtOnce(descriptor) : await hashReadingAhead(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function hashAtOnce(descriptor: number): Hash {
  const hash = createHash("sha256");
  for (;;) {
    const bytesRead = readSync(descriptor, shortFileChunk);
    if (bytesRead === 0) return hash.digest("hex");
    hash.update(shortFileChunk.subarray(0, bytesRead));
  }
}

/** Reads the next chunk while this one is hashed, so that the disk costs no extra time. */
async function hashReadingAhead(descriptor: number): Promise<Hash> {
  const hash = createHash("sha256");
  let spare = Buffer.allocUnsafe(CHUNK_BYTES);
  let reading = readChunk(descriptor, Buffer.allocUnsafe(CHUNK_BYTES), 0, CHUNK_BYTES, null);
  for (;;) {
    const { buffer, bytesRead } = await reading;
    if (bytesRead === 0) return hash.digest("hex");
    reading = readChunk(descriptor, spare, 0, CHUNK_BYTES, null);
    hash.update(buffer.subarray(0, bytesRead));
    spare = buffer;
  }
}
