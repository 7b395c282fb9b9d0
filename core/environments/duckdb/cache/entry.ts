// One folder of the cache: a DuckDB file, and a description that holds the digest of both.
import { existsSync, statSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { CacheContents, Loaded } from "../../../../schemas/loaded-evidence.ts";
import type { Hash } from "../../../../schemas/primitives.ts";
import { hashFile } from "../../../dataset/integrity/hash-file.ts";
import { readTextIfPresent } from "../../../base/system/files.ts";
import { sha256 } from "../../../base/system/hash.ts";

const CONTENTS_FILE = "contents.json";

export function databaseIn(folder: string): string {
  return join(folder, "rows.duckdb");
}

export async function writeContents(folder: string, key: Hash, built: Loaded): Promise<Loaded> {
  const loaded = Loaded.parse(built);
  const contents: CacheContents = { loaded, digest: await digestOf(folder, key, loaded) };
  await writeFile(join(folder, CONTENTS_FILE), JSON.stringify(contents), { flush: true });
  return loaded;
}

/** Nothing unless the entry is, byte for byte, what was built for this key. */
export async function readIntact(folder: string, key: Hash): Promise<Loaded | undefined> {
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
export function stampOf(database: string): string | undefined {
  const status = statSync(database, { bigint: true, throwIfNoEntry: false });
  if (!status || existsSync(`${database}.wal`)) return undefined;
  return [status.ino, status.size, status.mtimeNs, status.ctimeNs].join();
}
