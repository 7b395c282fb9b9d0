import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { existsSync, statSync } from "node:fs";
import { CacheContents, Loaded, LOADED_VERSION } from "../../../../schemas/loaded-evidence.ts";
import type { Hash } from "../../../../schemas/primitives.ts";
import { GroundsealError } from "../../../base/errors.ts";
import { readTextIfPresent, withLock } from "../../../base/system.ts";
import { contentKey, sha256 } from "../../../base/data.ts";
import { hashFile } from "../../../dataset/integrity.ts";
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

// An entry is a folder: a DuckDB file, and a description that holds the digest of both.

const CONTENTS_FILE = "contents.json";

function databaseIn(folder: string): string {
  return join(folder, "rows.duckdb");
}

async function writeContents(folder: string, key: Hash, built: Loaded): Promise<Loaded> {
  const loaded = Loaded.parse(built);
  const contents: CacheContents = { loaded, digest: await digestOf(folder, key, loaded) };
  await writeFile(join(folder, CONTENTS_FILE), JSON.stringify(contents), { flush: true });
  return loaded;
}

/** Nothing unless the entry is, byte for byte, what was built for this key. */
async function readIntact(folder: string, key: Hash): Promise<Loaded | undefined> {
  const text = await readTextIfPresent(join(folder, CONTENTS_FILE));
  if (text === undefined || stampOf(databaseIn(folder)) === undefined) return undefined;
  try {
    const { loaded, digest } = CacheContents.parse(JSON.parse(text));
    return digest === (await digestOf(folder, key, loaded)) ? loaded : undefined;
  } catch {
    return undefined;
  }
}

/** It covers the description too, whose times decide what a clock hides. */
async function digestOf(folder: string, key: Hash, loaded: Loaded): Promise<Hash> {
  return sha256(JSON.stringify([key, loaded, await hashFile(databaseIn(folder))]));
}

/** Changes with any write. Nothing if the file is gone, or has a log that DuckDB would replay. */
function stampOf(database: string): string | undefined {
  const status = statSync(database, { bigint: true, throwIfNoEntry: false });
  if (!status || existsSync(`${database}.wal`)) return undefined;
  return [status.ino, status.size, status.mtimeNs, status.ctimeNs].join();
}
