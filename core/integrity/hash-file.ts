import { createHash } from "node:crypto";
import { constants, readFileSync, statSync } from "node:fs";
import { open } from "node:fs/promises";
import type { Hash } from "../../schemas/primitives.ts";
import { sha256 } from "../system/hash.ts";

const CHUNK_BYTES = 1 << 20;

/** Reads the next chunk while this one is hashed, so that the disk costs no extra time. */
export async function hashFile(file: string): Promise<Hash> {
  if (statSync(file).size <= CHUNK_BYTES) return sha256(readFileSync(file));
  const handle = await open(file, constants.O_RDONLY | constants.O_NOFOLLOW);
  try {
    const hash = createHash("sha256");
    let spare = Buffer.allocUnsafe(CHUNK_BYTES);
    let reading = handle.read(Buffer.allocUnsafe(CHUNK_BYTES), 0, CHUNK_BYTES);
    for (;;) {
      const { buffer, bytesRead } = await reading;
      if (bytesRead === 0) return hash.digest("hex");
      reading = handle.read(spare, 0, CHUNK_BYTES);
      hash.update(buffer.subarray(0, bytesRead));
      spare = buffer;
    }
  } finally {
    await handle.close();
  }
}
