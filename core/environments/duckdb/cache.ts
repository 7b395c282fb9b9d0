import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Loaded, LOADED_VERSION } from "../../../schemas/loaded-evidence.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import { withLock } from "../../system/file-lock.ts";
import { readTextIfPresent } from "../../system/files.ts";
import { contentKey } from "../../system/hash.ts";

const DATABASE_FILE = "rows.duckdb";
const CONTENTS_FILE = "contents.json";

export interface Cached extends Loaded {
  key: Hash;
  database: string;
}

type Build = (database: string, scratch: string) => Promise<Loaded>;

/**
 * The database that `inputs` lead to, built unless it is there. One process builds while the
 * others wait, and the result appears by one rename, so a kill leaves only work to do again.
 */
export async function cached(root: string, inputs: object, build: Build): Promise<Cached> {
  const key = contentKey("evidence", { version: LOADED_VERSION, ...inputs });
  const folder = join(root, key);
  const loaded =
    (await readContents(folder)) ??
    (await withLock(
      join(root, "locks", key),
      async () => (await readContents(folder)) ?? buildInto(folder, build),
    ));
  return { ...loaded, key, database: join(folder, DATABASE_FILE) };
}

async function readContents(folder: string): Promise<Loaded | undefined> {
  const text = await readTextIfPresent(join(folder, CONTENTS_FILE));
  try {
    return text === undefined ? undefined : Loaded.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

async function buildInto(folder: string, build: Build): Promise<Loaded> {
  const scratch = `${folder}.partial`;
  const result = join(scratch, "result");
  for (const stale of [folder, scratch]) await rm(stale, { recursive: true, force: true });
  await mkdir(result, { recursive: true });
  try {
    const loaded = await build(join(result, DATABASE_FILE), scratch);
    await writeFile(join(result, CONTENTS_FILE), JSON.stringify(loaded), { flush: true });
    await rename(result, folder);
    return loaded;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
