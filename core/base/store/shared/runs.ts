import type { Grade } from "../../../../schemas/grade.ts";
import type { Hash } from "../../../../schemas/primitives.ts";
import type { Variant } from "../../../../schemas/run.ts";
import type { ArchiveStore, Store, VariantState } from "../store.ts";
import { column, type Database } from "./database.ts";

export const SUPERSEDED = "(SELECT hash FROM variants WHERE dataset = $1 AND superseded)";

type RunQueries = Omit<ArchiveStore, "restore" | "runAt"> &
  Pick<Store, "variants" | "variantStates" | "countRuns" | "hasRuns" | "countRunsByCase"> &
  Pick<Store, "hasAnyRun" | "gradesOf" | "baselines">;

/** Reading variants and grades, and listing and counting runs. */
export function runQueries(database: Database): RunQueries {
  async function archivedVariants(dataset: string): Promise<VariantState[]> {
    const sql = "SELECT variant, superseded FROM variants WHERE dataset = $1 ORDER BY serial";
    const rows = await database.tuples<[string, boolean | number]>(sql, [dataset]);
    return rows.map(([json, superseded]) => ({
      variant: JSON.parse(json) as Variant,
      superseded: Boolean(superseded),
    }));
  }

  return {
    archivedVariants,
    variants: async (dataset) =>
      (await archivedVariants(dataset)).flatMap((state) => (state.superseded ? [] : state.variant)),
    variantStates: async (dataset) => (await archivedVariants(dataset)).map((it) => it.variant),

    runSerials: (dataset) =>
      column(database, "SELECT serial FROM runs WHERE dataset = $1 ORDER BY serial", [dataset]),
    // Rows are only added, so counts are enough, and they also move when an earlier transaction
    // commits later. The newest id tells this store from one begun afresh. A range may hold another
    // dataset's grades too, but is much faster to count than a join.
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
        `SELECT id, min(serial) AS serial FROM runs WHERE substr(id, 1, length($1)) = $1
         GROUP BY id ORDER BY id LIMIT 2`,
        [prefix],
      ),
    async countRuns(dataset) {
      const sql = "SELECT count(*) FROM runs WHERE dataset = $1";
      return (await column<number>(database, sql, [dataset]))[0] ?? 0;
    },
    async hasAnyRun(dataset) {
      const sql = "SELECT 1 FROM runs WHERE dataset = $1 LIMIT 1";
      return (await database.tuples(sql, [dataset])).length > 0;
    },
    async hasRuns(dataset, caseIds) {
      const sql = "SELECT 1 FROM runs WHERE dataset = $1 AND case_id = ANY($2) AND counted LIMIT 1";
      return (await database.tuples(sql, [dataset, caseIds])).length > 0;
    },
    countRunsByCase: async (dataset, caseIds, states) =>
      new Map(
        await database.tuples<[string, number]>(
          `SELECT case_id, count(*) FILTER (WHERE counted) FROM runs
           WHERE dataset = $1 AND case_id = ANY($2)
             AND variant_hash ${states ? "= ANY($3)" : `NOT IN ${SUPERSEDED}`}
           GROUP BY case_id ORDER BY case_id`,
          states ? [dataset, caseIds, states] : [dataset, caseIds],
        ),
      ),

    async gradesOf(serials) {
      const rows = await database.tuples<[number, Hash, string]>(
        `SELECT serial, criterion_key, grade FROM grades WHERE serial = ANY($1)
         ORDER BY serial, criterion_key, revision`,
        [serials],
      );
      return rows.map(([serial, criterionKey, json]) => ({
        serial,
        criterionKey,
        grade: JSON.parse(json) as Grade,
      }));
    },
    async baselines(dataset, caseIds) {
      const rows = await database.tuples<[string, string]>(
        "SELECT case_id, criterion_keys FROM baselines WHERE dataset = $1 AND case_id = ANY($2)",
        [dataset, caseIds],
      );
      return new Map(rows.map(([id, keys]) => [id, keys.split(" ")]));
    },
  };
}
