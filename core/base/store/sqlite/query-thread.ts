// The program of the thread that `tuplesAside` starts.
import { parentPort, workerData } from "node:worker_threads";
import { openSqlite } from "../../system/sqlite.ts";

export interface ThreadQuery {
  path: string;
  sql: string;
  given: unknown[];
}

const { path, sql, given } = workerData as ThreadQuery;
const file = openSqlite(path, { readonly: true });
const rows = file.prepare(sql).raw().all(given);
file.close();
parentPort?.postMessage(rows);
