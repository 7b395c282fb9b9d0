import { existsSync, renameSync, rmSync, statSync } from "node:fs";
import { systemCodeOf } from "../../core/base/errors.ts";
import { openSqlite } from "../../core/base/system.ts";

const SUFFIXES = ["", "-wal", "-shm", "-journal"];

/** Tells a file from its copy or its replacement, and stays the same when it is moved. */
export function databaseId(file: string): string | undefined {
  const stats = statSync(file, { bigint: true, throwIfNoEntry: false });
  return stats && `${stats.dev}:${stats.ino}`;
}

/** Readies the file for a new server, and says whether it is sound. No server may have it open. */
export function prepareDatabase(file: string): boolean {
  if (!existsSync(file)) {
    removeDatabase(file);
    return true;
  }
  const database = openSqlite(file);
  try {
    if (database.pragma("quick_check(1)", { simple: true }) !== "ok") return false;
    // A new server tries to join those listed here, whose ports may now be another workspace's.
    database.exec("DELETE FROM cluster_membership");
    return true;
  } catch (error) {
    if (/^SQLITE_(CORRUPT|NOTADB|ERROR)/.test(systemCodeOf(error) ?? "")) return false;
    throw error;
  } finally {
    database.close();
  }
}

export function moveDatabase(from: string, to: string): void {
  removeDatabase(to);
  for (const suffix of SUFFIXES) {
    if (existsSync(from + suffix)) renameSync(from + suffix, to + suffix);
  }
}

export function removeDatabase(file: string): void {
  for (const suffix of SUFFIXES) rmSync(file + suffix, { force: true });
}
