import { rmSync } from "node:fs";
import { join } from "node:path";
import { systemCodeOf } from "../../../base/errors.ts";
import { openSqlite, type SqliteFile } from "../../../base/system.ts";
import type { Workspace } from "../../../base/workspace.ts";
import { CATALOG_VERSION, TABLES } from "./tables.ts";

export type Catalog = SqliteFile;

/** What one source or dataset was like when its rows were written. */
export interface Indexed {
  stamp: string;
  /** Why its rows may be incomplete. */
  note: string | null;
}

export function catalogFile(workspace: Workspace, kind: "whole" | "open" = "whole"): string {
  return join(workspace.stateFolder, kind === "whole" ? "catalog.db" : "catalog-open.db");
}

/** A file that is missing, or of another version, is begun afresh. */
export function openCatalog(file: string): Catalog {
  const found = openSqlite(file);
  try {
    if (found.pragma("user_version", { simple: true }) === CATALOG_VERSION) return found;
  } catch (error) {
    found.close();
    throw error;
  }
  found.close();
  removeCatalog(file);
  const fresh = openSqlite(file);
  fresh.pragma("journal_mode = WAL");
  fresh.exec(`BEGIN; ${TABLES} PRAGMA user_version = ${CATALOG_VERSION}; COMMIT`);
  return fresh;
}

export function readCatalog<Result>(file: string, read: (catalog: Catalog) => Result): Result {
  const catalog = openSqlite(file, { readonly: true });
  try {
    return read(catalog);
  } finally {
    catalog.close();
  }
}

export function removeCatalog(file: string): void {
  for (const ending of ["", "-wal", "-shm"]) rmSync(file + ending, { force: true });
}

export function isDamage(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB)/.test(systemCodeOf(error) ?? "");
}

export function indexedParts(catalog: Catalog): Map<string, Indexed> {
  const rows = catalog.prepare<[], Indexed & { part: string }>("SELECT * FROM indexed").all();
  return new Map(rows.map(({ part, ...indexed }) => [part, indexed]));
}

/** A part's rows and its stamp are written together or not at all. `write` returns the note. */
export async function indexPart(
  catalog: Catalog,
  part: string,
  stamp: string,
  write: () => Promise<string | undefined>,
): Promise<void> {
  catalog.exec("BEGIN IMMEDIATE");
  try {
    const note = await write();
    catalog.prepare("REPLACE INTO indexed VALUES (?, ?, ?)").run(part, stamp, note ?? null);
    catalog.exec("COMMIT");
  } finally {
    if (catalog.inTransaction) catalog.exec("ROLLBACK");
  }
}
