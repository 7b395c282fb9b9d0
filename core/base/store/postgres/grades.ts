import { groupBy, inBatches } from "../../system/collections.ts";
import type { Connection, Database } from "../shared/database.ts";
import type { Store, StoredGrade } from "../store.ts";
import { columnsOf } from "./connections.ts";
import { takeLock } from "./database.ts";

/** Whoever adds grades holds it, and takes it after any lock on runs. */
const GRADES_LOCK = "grades";
const ROWS_A_WRITE = 5000;
const GIVEN = "unnest($1::bigint[], $2::text[], $3::text[]) AS given (serial, key, grade)";

// A recomputed grade that differs is added as a revision; the old one stays.
const ADD_GRADES = `INSERT INTO grades
  SELECT given.serial, given.key, coalesce(latest.revision + 1, 0), given.grade FROM ${GIVEN}
  LEFT JOIN LATERAL (
    SELECT revision, grade FROM grades WHERE serial = given.serial AND criterion_key = given.key
    ORDER BY revision DESC LIMIT 1
  ) AS latest ON true
  WHERE latest.grade IS DISTINCT FROM given.grade`;

export function postgresGrades(database: Database): Pick<Store, "addGrades" | "setBaselines"> {
  return {
    async addGrades(grades) {
      if (grades.length > 0)
        await database.transact((connection) => addGrades(connection, grades), {
          lock: GRADES_LOCK,
        });
    },
    async setBaselines(dataset, baselines) {
      if (baselines.size === 0) return;
      await database.write(
        `INSERT INTO baselines SELECT $1, * FROM unnest($2::text[], $3::text[]) ORDER BY 2
         ON CONFLICT (dataset, case_id) DO UPDATE SET criterion_keys = excluded.criterion_keys`,
        [dataset, ...columnsOf([...baselines].map(([id, keys]) => [id, keys.join(" ")]))],
      );
    },
  };
}

/** A statement does not see its own rows, so a second grade under one key waits for the next. */
async function addGrades(connection: Connection, grades: readonly StoredGrade[]): Promise<void> {
  const byKey = [...groupBy(grades, (one) => `${one.serial} ${one.criterionKey}`).values()];
  for (let turn = 0; ; turn++) {
    const due = byKey.flatMap((revisions) => revisions[turn] ?? []);
    if (due.length === 0) return;
    for (const batch of inBatches(due, ROWS_A_WRITE))
      await connection.run(ADD_GRADES, gradeColumns(batch));
  }
}

/** A grade that the store has under the same key stands. */
export async function restoreGrades(
  connection: Connection,
  grades: readonly StoredGrade[],
): Promise<void> {
  if (grades.length === 0) return;
  await takeLock(connection, GRADES_LOCK);
  await connection.run(
    `INSERT INTO grades SELECT serial, key, 0, grade FROM ${GIVEN} ON CONFLICT DO NOTHING`,
    gradeColumns(grades),
  );
}

function gradeColumns(grades: readonly StoredGrade[]): unknown[][] {
  return columnsOf(grades.map((one) => [one.serial, one.criterionKey, JSON.stringify(one.grade)]));
}
