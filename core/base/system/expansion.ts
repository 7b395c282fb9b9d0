const MAX_EXPANSION = 500;
/** A small file may unpack to this much, however well it packs. */
const ALWAYS_ALLOWED_BYTES = 256 * 2 ** 20;

export const EXPANDS_TOO_FAR = `unpacks to more than ${MAX_EXPANSION} times its size`;

export function expandsTooFar(packedBytes: number, unpackedBytes: number): boolean {
  return unpackedBytes > Math.max(ALWAYS_ALLOWED_BYTES, MAX_EXPANSION * packedBytes);
}
