import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { systemCodeOf } from "../errors.ts";
import { openSqlite } from "./sqlite.ts";

export type LockMode = "shared" | "exclusive";

export interface Lock {
  release(): void;
}

const RETRY_MILLISECONDS = 25;

/**
 * Takes a lock, or returns nothing if another holder is in the way. Node has no `flock`, so this
 * borrows SQLite's: the kernel releases it when its holder dies, and no lock is ever stale.
 */
export function tryLock(file: string, mode: LockMode = "exclusive"): Lock | undefined {
  mkdirSync(dirname(file), { recursive: true });
  const database = openSqlite(file, { timeout: 0 });
  try {
    database.exec(mode === "exclusive" ? "BEGIN EXCLUSIVE" : "BEGIN; SELECT 1 FROM sqlite_schema");
    return { release: () => void database.close() };
  } catch (error) {
    database.close();
    if (systemCodeOf(error)?.startsWith("SQLITE_BUSY")) return undefined;
    throw error;
  }
}

export async function waitForLock(file: string, mode: LockMode = "exclusive"): Promise<Lock> {
  for (;;) {
    const lock = tryLock(file, mode);
    if (lock) return lock;
    await sleep(RETRY_MILLISECONDS * (1 + Math.random()));
  }
}

export function isLocked(file: string): boolean {
  const lock = tryLock(file);
  lock?.release();
  return lock === undefined;
}

export async function withLock<Result>(
  file: string,
  work: () => Promise<Result>,
  mode?: LockMode,
): Promise<Result> {
  const lock = await waitForLock(file, mode);
  try {
    return await work();
  } finally {
    lock.release();
  }
}
