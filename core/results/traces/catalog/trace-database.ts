import { randomUUID } from "node:crypto";
import { link, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { GroundsealError, systemCodeOf } from "../../../base/errors.ts";
import type { Store } from "../../../base/store.ts";
import { sha256 } from "../../../base/data.ts";
import { openSqlite } from "../../../base/system.ts";
import type { Workspace } from "../../../base/workspace.ts";
import { storedLog } from "../storage/sources.ts";
import { catalogFile, type Catalog } from "./catalog-file.ts";
import type { FoundTrace } from "./find-trace.ts";
import { storedTrace } from "../stored-run.ts";
import { CATALOG_VERSION, SPAN_TABLES } from "./tables.ts";

const OWN_TABLES = `
CREATE TABLE trace (task TEXT, output TEXT NOT NULL, reason TEXT);
CREATE TABLE ledger (span INTEGER PRIMARY KEY, kind TEXT, name TEXT, place TEXT, content TEXT);
CREATE TABLE source (start INTEGER PRIMARY KEY, sha256 TEXT NOT NULL, bytes BLOB NOT NULL);
PRAGMA user_version = ${CATALOG_VERSION};`;

/** Writes one trace as a SQLite file that needs nothing else. It replaces no file. */
export async function writeTraceDatabase(
  workspace: Workspace,
  found: FoundTrace,
  file: string,
): Promise<void> {
  const draft = `${file}.${randomUUID()}.tmp`;
  // Made first by Node, whose errors name the path.
  await writeFile(draft, "").catch((error: unknown) => {
    if (systemCodeOf(error) !== "ENOENT") throw error;
    const message = `There is no folder ${dirname(file)}.`;
    throw new GroundsealError("not-found", message, "Name another file with --output.");
  });
  const database = openSqlite(draft);
  try {
    database.prepare("ATTACH ? AS catalog").run(catalogFile(workspace));
    database.exec(`BEGIN; ${OWN_TABLES}`);
    addRows(database, found);
    await addSource(database, await workspace.store(), found);
    database.exec("COMMIT").close();
    await link(draft, file);
  } catch (error) {
    if (systemCodeOf(error) !== "EEXIST") throw error;
    throw new GroundsealError("usage", `${file} exists.`, "Name another file with --output.");
  } finally {
    database.close();
    await rm(draft, { force: true });
  }
}

function addRows(database: Catalog, { run, trace }: FoundTrace): void {
  for (const table of ["runs", ...SPAN_TABLES, "grades"]) {
    database.exec(
      `CREATE TABLE main.${table} AS SELECT * FROM catalog.${table} WHERE run = ${run.run}`,
    );
  }
  database
    .prepare("INSERT INTO trace VALUES (?, ?, ?)")
    .run(trace.task ?? null, trace.output, trace.reason ?? null);
  const add = database.prepare("INSERT INTO ledger VALUES (?, ?, ?, ?, ?)");
  trace.spans.forEach((span, at) =>
    add.run(at, span.kind, span.name, span.place, JSON.stringify(span)),
  );
}

/** The trace's own stretch of its log, or else the whole log. A run made here is its own source. */
async function addSource(
  database: Catalog,
  store: Store,
  { run, trace }: FoundTrace,
): Promise<void> {
  const add = database.prepare("INSERT INTO source VALUES (?, ?, ?)");
  if (run.source !== null && run.file !== null) {
    const log = await storedLog(store, run.source);
    let start = trace.bytes?.start ?? 0;
    for await (const chunk of log.read(start, trace.bytes?.end)) {
      if (chunk.length > 0) add.run(start, sha256(chunk), Buffer.from(chunk));
      start += chunk.length;
    }
  } else if (run.serial !== null) {
    const { run: made, account } = await storedTrace(store, run.serial);
    const bytes = Buffer.from(JSON.stringify({ ...made, account }));
    add.run(0, sha256(bytes), bytes);
  }
}
