/* eslint-disable @typescript-eslint/require-await -- SQLite answers at once; the interface allows for a network. */
import type { Database } from "better-sqlite3";
import type { Run, RunAccount, Variant } from "../../../schemas/run.ts";
import type { ArchiveStore, ArchiveWriter } from "./archive-store.ts";
import { HEAD_COLUMNS, toHead, type HeadRow } from "./run-heads.ts";

export type AddRun = (dataset: string, run: Run, account?: RunAccount) => Promise<void>;

export function sqliteArchive(
  database: Database,
  transact: <Result>(work: () => Promise<Result>) => Promise<Result>,
  addRun: AddRun,
): ArchiveStore {
  const states = database.prepare<[string], { variant: string; superseded: number }>(
    "SELECT variant, superseded FROM variants WHERE dataset = ? ORDER BY serial",
  );
  const serials = database
    .prepare<[string], number>("SELECT serial FROM runs WHERE dataset = ? ORDER BY serial")
    .pluck();
  const runAt = database.prepare<[number], HeadRow>(
    `SELECT ${HEAD_COLUMNS} FROM runs WHERE serial = ?`,
  );
  const startingWith = database.prepare<[string], { id: string; serial: number }>(
    "SELECT id, min(serial) AS serial FROM runs WHERE instr(id, ?) = 1 GROUP BY id LIMIT 2",
  );
  // Rows are only added, so counts are enough. The newest id tells this store from one begun afresh.
  // A range may hold another dataset's grades too, but is much faster to count than a join.
  const stamp = database
    .prepare<[{ dataset: string }], unknown[]>(
      `SELECT runs, (SELECT id FROM runs WHERE serial = newest),
         (SELECT count(*) FROM grades WHERE serial BETWEEN oldest AND newest)
       FROM (SELECT count(*) AS runs, min(serial) AS oldest, max(serial) AS newest
             FROM runs WHERE dataset = :dataset) AS kept`,
    )
    .raw();
  return {
    archiveStamp: async (dataset) => JSON.stringify(stamp.get({ dataset })),
    runsStartingWith: async (prefix) => startingWith.all(prefix),
    archivedVariants: async (dataset) =>
      states.all(dataset).map(({ variant, superseded }) => ({
        variant: JSON.parse(variant) as Variant,
        superseded: superseded === 1,
      })),
    runSerials: async (dataset) => serials.all(dataset),
    async runAt(serial) {
      const row = runAt.get(serial);
      if (!row) throw new Error(`The store has no run ${serial}.`);
      return toHead(row);
    },
    restore: (dataset, write) => transact(() => write(archiveWriter(database, dataset, addRun))),
  };
}

function archiveWriter(database: Database, dataset: string, addRun: AddRun): ArchiveWriter {
  const putState = database.prepare(
    `INSERT INTO variants (dataset, hash, variant, superseded) VALUES (?, ?, ?, ?)
     ON CONFLICT (dataset, hash) DO UPDATE SET variant = excluded.variant, superseded = excluded.superseded`,
  );
  const placement = database.prepare<(string | number)[], { serial: number; counted: number }>(
    `SELECT serial, counted FROM runs
     WHERE dataset = ? AND case_id = ? AND variant_hash = ? AND round = ? AND id = ?`,
  );
  const addGrade = database.prepare("INSERT OR IGNORE INTO grades VALUES (?, ?, 0, ?)");
  return {
    async putState({ variant, superseded }) {
      putState.run(dataset, variant.hash, JSON.stringify(variant), Number(superseded));
    },
    async restoreRun(run, account) {
      const name = [dataset, run.caseId, run.variantHash, run.round, run.id];
      const isNew = placement.get(...name) === undefined;
      if (isNew) await addRun(dataset, run, account);
      const placed = placement.get(...name);
      if (!placed) throw new Error(`Run ${run.id} was not stored.`);
      return { serial: placed.serial, counted: placed.counted === 1, isNew };
    },
    async restoreGrade(serial, criterionKey, grade) {
      addGrade.run(serial, criterionKey, JSON.stringify(grade));
    },
  };
}
