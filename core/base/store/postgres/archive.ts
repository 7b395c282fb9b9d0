import type { Variant } from "../../../../schemas/run.ts";
import type { ArchiveStore } from "../archive-store.ts";
import type { ChunkStore } from "../chunk-store.ts";
import { HEAD_COLUMNS, toHead, type HeadRow } from "../run-heads.ts";
import type { Database } from "./database.ts";
import { writeRuns } from "./run-writer.ts";

export function postgresArchive(database: Database, chunks: ChunkStore): ArchiveStore {
  return {
    async archivedVariants(dataset) {
      const rows = await database.tuples<[string, boolean]>(
        "SELECT variant, superseded FROM variants WHERE dataset = $1 ORDER BY serial",
        [dataset],
      );
      return rows.map(([json, superseded]) => ({
        variant: JSON.parse(json) as Variant,
        superseded,
      }));
    },
    async runSerials(dataset) {
      const sql = "SELECT serial FROM runs WHERE dataset = $1 ORDER BY serial";
      return (await database.tuples<[number]>(sql, [dataset])).flat();
    },
    // Counts, unlike a highest serial, also move when an earlier transaction commits later.
    async archiveStamp(dataset) {
      const [stamp] = await database.tuples(
        `SELECT runs, newest, (SELECT id FROM runs WHERE serial = newest),
           (SELECT count(*) FROM grades WHERE serial BETWEEN oldest AND newest)
         FROM (SELECT count(*) AS runs, min(serial) AS oldest, max(serial) AS newest
               FROM runs WHERE dataset = $1) AS kept`,
        [dataset],
      );
      return JSON.stringify(stamp);
    },
    runsStartingWith: (prefix) =>
      database.rows(
        `SELECT id, min(serial) AS serial FROM runs WHERE starts_with(id, $1)
         GROUP BY id ORDER BY id LIMIT 2`,
        [prefix],
      ),
    async runAt(serial) {
      const sql = `SELECT ${HEAD_COLUMNS} FROM runs WHERE serial = $1`;
      const [row] = await database.rows<HeadRow>(sql, [serial]);
      if (!row) throw new Error(`The store has no run ${serial}.`);
      return toHead(row);
    },
    restore: (dataset, write) => writeRuns(database, chunks, dataset, write),
  };
}
