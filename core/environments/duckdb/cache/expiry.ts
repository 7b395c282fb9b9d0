import { rm, stat, utimes } from "node:fs/promises";
import { join } from "node:path";
import { listFolder, tryLock, unlessMissing } from "../../../base/system.ts";

/** A reader marks its entry again after this, long before the entry could be dropped. */
export const RENEWAL_MILLISECONDS = 24 * 60 * 60 * 1000;
const UNUSED_MILLISECONDS = 14 * RENEWAL_MILLISECONDS;

/** An entry, or what a killed build of it left. */
const ENTRY_NAME = /^([\da-f]{64})(\.partial)?$/;

const sweptAt = new Map<string, number>();

/** Held to build, check, mark or drop an entry. Removing the file would let two hold it at once. */
export function lockFileOf(root: string, key: string): string {
  return join(root, "locks", key);
}

export function markUsed(folder: string): Promise<void> {
  const now = new Date();
  return utimes(folder, now, now);
}

/** Drops the entries that have long been unused. A process looks at most once a day. */
export async function dropUnused(root: string): Promise<void> {
  if (Date.now() - (sweptAt.get(root) ?? 0) < RENEWAL_MILLISECONDS) return;
  sweptAt.set(root, Date.now());
  for (const { name } of await listFolder(root)) {
    const key = ENTRY_NAME.exec(name)?.[1];
    const folder = join(root, name);
    if (key === undefined || !(await isUnused(folder))) continue;
    const lock = tryLock(lockFileOf(root, key));
    try {
      // A reader may have marked it before the lock was taken.
      if (lock && (await isUnused(folder))) await rm(folder, { recursive: true, force: true });
    } finally {
      lock?.release();
    }
  }
}

async function isUnused(folder: string): Promise<boolean> {
  const status = await unlessMissing(stat(folder));
  return status !== undefined && Date.now() - status.mtimeMs > UNUSED_MILLISECONDS;
}
