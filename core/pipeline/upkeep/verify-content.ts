import { createHash } from "node:crypto";
import type { Hash } from "../../../schemas/primitives.ts";
import { damaged } from "../../base/store/packing/damaged.ts";
import type { Store } from "../../base/store/store.ts";
import { shortHash } from "../../base/system/hash.ts";
import { storedLog } from "../../results/traces/storage/sources.ts";

export function verifyBlob(store: Store, hash: Hash): Promise<void> {
  return verify(store.openBlob(hash), hash, "blob");
}

export async function verifyLog(store: Store, id: Hash): Promise<void> {
  await verify((await storedLog(store, id)).read(), id, "log");
}

async function verify(content: AsyncIterable<Uint8Array>, hash: Hash, kind: string): Promise<void> {
  const hasher = createHash("sha256");
  for await (const piece of content) hasher.update(piece);
  if (hasher.digest("hex") !== hash)
    throw damaged(`${kind} ${shortHash(hash)} differs from its hash`);
}
