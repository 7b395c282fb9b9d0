import { createRequire } from "node:module";
import type BetterSqlite3 from "better-sqlite3";

/**
 * No one version runs everywhere. 13 needs Node-API 10, which Node 20 lacks. 12 aborts the process
 * from Node 24.19 on, when a statement is collected as garbage.
 */
const PACKAGE = Number(process.versions.napi) >= 10 ? "better-sqlite3-13" : "better-sqlite3";

export type SqliteFile = BetterSqlite3.Database;

/** Loads the library at its first use, so that a command without a store never does. */
export function openSqlite(file: string, options?: BetterSqlite3.Options): SqliteFile {
  const Database = createRequire(import.meta.url)(PACKAGE) as typeof BetterSqlite3;
  return new Database(file, options);
}
