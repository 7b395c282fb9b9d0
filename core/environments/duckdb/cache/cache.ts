import { mkdir, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { LOADED_VERSION, type Loaded } from "../../../../schemas/loaded-evidence.ts";
import type { Hash } from "../../../../schemas/primitives.ts";
import { GroundsealError } from "../../../base/errors.ts";
import { withLock } from "../../../base/system/file-lock.ts";
import { contentKey } from "../../../base/system/hash.ts";
import { databaseIn, readIntact, stampOf, writeContents } from "./entry.ts";
import { dropUnused, lockFileOf, markUsed, RENEWAL_MILLISECONDS } from "./expiry.ts";

export interface Cached extends Loaded {
  key: Hash;
  database: string;
  /** When this process hashed the database, and its stamp then. */
  checked: { at: number; stamp: string | undefined };
}

type Build = (database: string, scratch: string) => Promise<Loaded>;

/** What this process has hashed, by folder. */
const known = new Map<string, Cached>();

/**
 * The database that `inputs` lead to, built unless it is there and intact. One process builds while
 * the others wait, and the result appears by one rename, so a kill leaves only work to do again.
 */
export async function cached(root: string, inputs: object, build: Build): Promise<Cached> {
  const key = contentKey("evidence", { version: LOADED_VERSION, ...inputs });
  const folder = join(root, key);
  const database = databaseIn(folder);
  function remembered(): Cached | undefined {
    const entry = known.get(folder);
    return entry && isCurrent(entry) ? entry : undefined;
  }
  async function checkOrBuild(): Promise<Cached> {
    let stamp = stampOf(database);
    let loaded = await readIntact(folder, key);
    if (!loaded) {
      await dropUnused(root);
      loaded = await buildInto(folder, key, build);
      stamp = stampOf(database);
    }
    await markUsed(folder);
    const entry = { ...loaded, key, database, checked: { at: Date.now(), stamp } };
    known.set(folder, entry);
    return entry;
  }
  return (
    remembered() ??
    withLock(lockFileOf(root, key), async () => remembered() ?? (await checkOrBuild()))
  );
}

/** Nothing has written to the database since it was hashed. */
export function isUnchanged({ database, checked }: Cached): boolean {
  return checked.stamp !== undefined && stampOf(database) === checked.stamp;
}

/** It may be used without asking the cache for it again. */
export function isCurrent(entry: Cached): boolean {
  return Date.now() - entry.checked.at < RENEWAL_MILLISECONDS && isUnchanged(entry);
}

export function changedWhileRead(): GroundsealError {
  return new GroundsealError(
    "store-damaged",
    "A file in .groundseal/evidence changed while it was read, so the result was discarded.",
    "Try again once nothing is writing to it. It is only a cache, and is made again.",
  );
}

async function buildInto(folder: string, key: Hash, build: Build): Promise<Loaded> {
  const scratch = `${folder}.partial`;
  const result = join(scratch, "result");
  for (const stale of [folder, scratch]) await rm(stale, { recursive: true, force: true });
  await mkdir(result, { recursive: true });
  try {
    const loaded = await writeContents(result, key, await build(databaseIn(result), scratch));
    await rename(result, folder);
    return loaded;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
