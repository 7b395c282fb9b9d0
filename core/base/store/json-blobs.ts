// Workflow payloads are hashes. What they name waits here.
import { buffer } from "node:stream/consumers";
import type { z } from "zod";
import type { Hash } from "../../../schemas/primitives.ts";
import { GroundsealError } from "../errors.ts";
import { sha256 } from "../system/hash.ts";
import type { BlobStore } from "./store.ts";

export async function putJson(store: BlobStore, value: unknown): Promise<Hash> {
  const bytes = Buffer.from(JSON.stringify(value));
  const hash = sha256(bytes);
  await store.putBlob(hash, [bytes]);
  return hash;
}

export async function getJson<Value>(
  store: BlobStore,
  hash: Hash,
  schema: z.ZodType<Value>,
): Promise<Value> {
  return schema.parse(JSON.parse((await getBytes(store, hash)).toString()));
}

/** A whole blob, checked against its name. */
export async function getBytes(store: BlobStore, hash: Hash): Promise<Buffer> {
  const bytes = (await store.hasBlob(hash)) ? await buffer(store.openBlob(hash)) : undefined;
  if (bytes && sha256(bytes) === hash) return bytes;
  throw new GroundsealError(
    "store-damaged",
    `The store has lost ${hash}, or holds other bytes under that name.`,
    "Repeat the command.",
  );
}
