import { SUMMARY_COLUMNS, type SummaryRow } from "../run-rows.ts";
import { column, type Database } from "../shared/database.ts";
import { SUPERSEDED } from "../shared/runs.ts";
import { storeOver } from "../shared/store-over.ts";
import type { Store } from "../store.ts";
import { postgresBlobs, postgresChunks } from "./chunks.ts";
import { openDatabase, type DatabaseOptions } from "./database.ts";
import { postgresGrades } from "./grades.ts";
import { settleClaim, writeRuns } from "./run-writer.ts";

// The inner ORDER BY holds the planner to the index, also before it has any statistics.
const RUNS_OF_TASKS = `SELECT run.*, place - 1
  FROM unnest($2::text[], $3::text[]) WITH ORDINALITY AS task (case_id, hash, place),
  LATERAL (
    SELECT ${SUMMARY_COLUMNS}, task_hash = task.hash AS is_of_task FROM runs
    WHERE dataset = $1 AND case_id = task.case_id
    ORDER BY variant_hash, round
  ) AS run
  WHERE coalesce(variant_hash = ANY($4), variant_hash NOT IN ${SUPERSEDED})
  ORDER BY place, variant_hash, round, serial`;

const BYTES_USED = `SELECT sum(pg_total_relation_size(oid))::bigint FROM pg_class
  WHERE relnamespace = current_schema()::regnamespace AND relkind = 'r'`;

/** A workspace's part of a shared database. It needs no checkout. */
export async function openPostgresStore(
  url: string,
  workspaceId: string,
  options?: DatabaseOptions,
): Promise<Store> {
  return postgresStore(await openDatabase(url, workspaceId, options));
}

export function postgresStore(database: Database): Store {
  const chunks = postgresChunks(database);
  return storeOver(database, {
    ...chunks,
    ...postgresBlobs(database, chunks),
    ...postgresGrades(database),
    writeRuns: (dataset, write) => writeRuns(database, chunks, dataset, write),
    settleClaim: (claim, run, account) => settleClaim(database, chunks, claim, run, account),
    async summaryRows(dataset, tasks, states) {
      const [caseIds, hashes] = [tasks.map((it) => it.caseId), tasks.map((it) => it.taskHash)];
      const values = [dataset, caseIds, hashes, states];
      return (await database.tuples<SummaryRow>(RUNS_OF_TASKS, values)).flatMap((row) => {
        const task = tasks[Number(row.at(-1))];
        return task ? [{ task, row }] : [];
      });
    },
    blobHashes: () => column(database, "SELECT hash FROM blobs ORDER BY hash"),
    // The server's files are its administrator's to check, with pg_amcheck.
    fileFaults: () => Promise.resolve([]),
    bytesUsed: async () => (await column<number>(database, BYTES_USED))[0] ?? 0,
    revision: async () => String(await database.tuples("SELECT sum(count) FROM commits")),
  });
}
