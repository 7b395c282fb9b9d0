/* eslint-disable @typescript-eslint/require-await -- SQLite answers at once; the interface allows for a network. */
import { once } from "node:events";
import { join } from "node:path";
import type { Statement } from "better-sqlite3";
import pLimit from "p-limit";
import { withLock } from "../../system/file-lock.ts";
import { packageFile } from "../../system/package-files.ts";
import { openSqlite, type SqliteFile } from "../../system/sqlite.ts";
import type { Connection, Database, Dialect } from "../shared/database.ts";
import { migrate } from "./migrations.ts";
import type { ThreadQuery } from "./query-thread.ts";

export interface SqliteDatabase extends Database {
  /** For statements that are run for every row, or that must follow each other with no pause. */
  file: SqliteFile;
}

const DIALECT: Dialect = {
  now: "clock()",
  fromNow: (milliseconds) => `clock() + ${milliseconds}`,
  packHash: (value) => `unhex(${value})`,
  unpackHash: (column) => `lower(hex(${column}))`,
  insertSpending: "INSERT INTO spending VALUES ($1, $2, $3, $4) ON CONFLICT",
  identity: "SELECT id FROM identity",
};

export async function openDatabase(folder: string): Promise<SqliteDatabase> {
  // Switching a new file to WAL does not wait for other connections, so openers take turns.
  const file = await withLock(join(folder, "locks", "store"), async () => openFile(folder));
  const connection = connectionOf(file);
  // One connection holds one transaction, so callers in this process queue for it.
  const oneAtATime = pLimit(1);
  const transact: Database["transact"] = (work) =>
    oneAtATime(async () => {
      file.exec("BEGIN IMMEDIATE");
      try {
        const result = await work(connection);
        file.exec("COMMIT");
        return result;
      } finally {
        if (file.inTransaction) file.exec("ROLLBACK");
      }
    });
  return {
    ...connection,
    file,
    dialect: DIALECT,
    transact,
    write: (sql, values) => transact(() => connection.run(sql, values)),
    close: async () => void file.close(),
  };
}

function openFile(folder: string): SqliteFile {
  // A long import holds the write lock, and other commands should outwait it.
  const file = openSqlite(join(folder, "store.db"), { timeout: 600_000 });
  try {
    // Outputs are kilobytes long, and larger pages store them with fewer writes and less waste.
    file.pragma("page_size = 16384");
    file.pragma("journal_mode = WAL");
    file.pragma("synchronous = NORMAL");
    file.function("clock", () => Date.now());
    migrate(file);
    return file;
  } catch (error) {
    file.close();
    throw error;
  }
}

async function queryInThread<Row>(workerData: ThreadQuery): Promise<Row[]> {
  const { Worker } = await import("node:worker_threads");
  const thread = new Worker(packageFile("dist", "query-thread.js"), { workerData, execArgv: [] });
  const [rows] = (await once(thread, "message")) as [Row[]];
  return rows;
}

/** Each statement is prepared once. A list is passed as JSON, so that it may have any length. */
function connectionOf(file: SqliteFile): Connection & Pick<Database, "tuplesAside"> {
  const prepared = new Map<string, { statement: Statement; places: number[] }>();

  function bind(sql: string, values: readonly unknown[] = []): [Statement, unknown[]] {
    const { statement, places } = prepared.get(sql) ?? {
      statement: file.prepare(
        sql
          .replace(/= ANY\(\$\d+\)/g, "IN (SELECT value FROM json_each(?))")
          .replace(/\$\d+/g, "?"),
      ),
      places: [...sql.matchAll(/\$(\d+)/g)].map(([, number]) => Number(number) - 1),
    };
    prepared.set(sql, { statement, places });
    const given = places.map((place) => values[place]);
    return [
      statement,
      given.map((value) => (Array.isArray(value) ? JSON.stringify(value) : value)),
    ];
  }
  const all =
    (isRaw: boolean) =>
    async <Row>(sql: string, values?: readonly unknown[]): Promise<Row[]> => {
      const [statement, given] = bind(sql, values);
      return statement.raw(isRaw).all(given) as Row[];
    };
  return {
    rows: all(false),
    tuples: all(true),
    async tuplesAside<Row>(sql: string, values?: readonly unknown[]) {
      // Another connection would not see what a transaction has written so far.
      if (file.inTransaction) return all(true)<Row>(sql, values);
      const [{ source }, given] = bind(sql, values);
      return queryInThread<Row>({ path: file.name, sql: source, given });
    },
    async run(sql, values) {
      const [statement, given] = bind(sql, values);
      statement.run(given);
    },
  };
}
