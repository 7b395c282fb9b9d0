/* eslint-disable @typescript-eslint/require-await -- SQLite answers at once; the interface allows for a network. */
import { join } from "node:path";
import pLimit from "p-limit";
import type { Grade } from "../../../schemas/grade.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import type { Run, Variant } from "../../../schemas/run.ts";
import { withLock } from "../system/file-lock.ts";
import { Database } from "../system/sqlite.ts";
import type { ChunkStore } from "./chunk-store.ts";
import { folderBlobs } from "./folder-blobs.ts";
import { migrate } from "./migrations.ts";
import {
  packOutput,
  packTranscript,
  unpackOutputs,
  unpackTranscripts,
  type StoredText,
} from "./packing/run-texts.ts";
import { summariser } from "./run-rows.ts";
import { placeOf } from "./slots.ts";
import { sqliteArchive, type AddRun } from "./sqlite-archive.ts";
import { sqliteChunks } from "./sqlite-chunks.ts";
import { sqlitePace, type Transact } from "./sqlite-pace.ts";
import { sqliteReplies } from "./sqlite-replies.ts";
import { prepareStatements, type Statements } from "./sqlite-statements.ts";
import { sqliteTables } from "./sqlite-tables.ts";
import { sqliteTraces } from "./sqlite-traces.ts";
import { sqliteWork } from "./sqlite-work.ts";
import type { RunWriter, Store, StoredGrade, TaskRef } from "./store.ts";

export async function openSqliteStore(folder: string, scratch: string): Promise<Store> {
  // Switching a new file to WAL does not wait for other connections, so openers take turns.
  const database = await withLock(join(folder, "locks", "store"), async () => open(folder));
  const sql = prepareStatements(database);
  const transact = transactionsInTurn(database);
  const chunks = sqliteChunks(database);
  const addRun = runAdder(sql, chunks);
  const summarise = summariser();
  // The first counts the commits of other connections, and the second this one's changes.
  const revision = database
    .prepare<[], string>("SELECT data_version || '.' || total_changes() FROM pragma_data_version")
    .pluck();
  // In one transaction, the file is locked once and not for every task.
  const runsOf = database.transaction(
    (dataset: string, tasks: readonly TaskRef[], states?: readonly Hash[]) => {
      const superseded = new Set(sql.superseded.all(dataset));
      return tasks
        .flatMap((task) =>
          sql.taskRuns.all(dataset, task.caseId, task.taskHash).map((row) => summarise(task, row)),
        )
        .filter(({ variantHash }) => states?.includes(variantHash) ?? !superseded.has(variantHash));
    },
  );

  return {
    ...folderBlobs(join(folder, "blobs"), scratch),
    ...sqlitePace(database, transact),
    ...sqliteReplies(database, transact),
    ...sqliteTraces(database, transact, chunks),
    ...sqliteWork(database, transact, addRun),
    ...sqliteArchive(database, transact, addRun),
    addRuns: (dataset, write) => transact(() => write(runWriter(sql, dataset, addRun))),
    variants: async (dataset) =>
      sql.variants.all(dataset).map((json) => JSON.parse(json) as Variant),
    variantStates: async (dataset) =>
      sql.variantStates.all(dataset).map((json) => JSON.parse(json) as Variant),
    runsOf: async (dataset, tasks, states) => runsOf(dataset, tasks, states),
    countRuns: async (dataset) => sql.countRuns.get(dataset) ?? 0,
    hasRuns: async (dataset, caseIds) => sql.hasRuns.get(dataset, JSON.stringify(caseIds)) === 1,
    async countRunsByCase(dataset, caseIds, states) {
      const all = sql.variantStates.all(dataset).map((json) => (JSON.parse(json) as Variant).hash);
      const without = JSON.stringify(
        states ? all.filter((hash) => !states.includes(hash)) : sql.superseded.all(dataset),
      );
      return new Map(sql.countRunsByCase.all(dataset, JSON.stringify(caseIds), without));
    },
    transcripts: async (serials) =>
      unpackTranscripts(chunks, sql.transcripts.all(JSON.stringify(serials))),
    outputs: async (serials) => unpackOutputs(chunks, sql.outputs.all(JSON.stringify(serials))),
    gradesOf: async (serials) =>
      sql.grades.all(JSON.stringify(serials)).map(([serial, criterionKey, json]) => ({
        serial,
        criterionKey,
        grade: JSON.parse(json) as Grade,
      })),
    addGrades: (grades) => transact(async () => grades.forEach((grade) => addGrade(sql, grade))),
    baselines: async (dataset, caseIds) =>
      new Map(
        sql.baselines
          .all(dataset, JSON.stringify(caseIds))
          .map(([id, keys]) => [id, keys.split(" ")]),
      ),
    setBaselines: (dataset, baselines) =>
      transact(async () =>
        baselines.forEach((keys, id) => sql.setBaseline.run(dataset, id, keys.join(" "))),
      ),
    tables: sqliteTables(database, join(folder, "blobs")),
    revision: async () => revision.get() ?? "",
    close: async () => void database.close(),
  };
}

function open(folder: string): Database {
  // A long import holds the write lock, and other commands should outwait it.
  const database = new Database(join(folder, "store.db"), { timeout: 600_000 });
  try {
    // Outputs are kilobytes long, and larger pages store them with fewer writes and less waste.
    database.pragma("page_size = 16384");
    database.pragma("journal_mode = WAL");
    database.pragma("synchronous = NORMAL");
    migrate(database);
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

/** One connection holds one transaction, so callers in this process queue for it. */
function transactionsInTurn(database: Database): Transact {
  const inTurn = pLimit(1);
  return (work) =>
    inTurn(async () => {
      database.exec("BEGIN IMMEDIATE");
      try {
        const result = await work();
        database.exec("COMMIT");
        return result;
      } finally {
        if (database.inTransaction) database.exec("ROLLBACK");
      }
    });
}

function runWriter(sql: Statements, dataset: string, addRun: AddRun): RunWriter {
  return {
    async putVariant(variant) {
      sql.putVariant.run(dataset, variant.hash, JSON.stringify(variant));
      sql.supersede.run(dataset, variant.hash, variant.name);
    },
    earlierRuns: async ({ caseId, variantHash, round }) =>
      sql.slotRuns.all(dataset, caseId, variantHash, round).filter((run) => run.counted === 1),
    addRun: (run, account) => addRun(dataset, run, account),
  };
}

function runAdder(sql: Statements, chunks: ChunkStore): AddRun {
  return async (dataset, run, account) => {
    const output = await packOutput(chunks, run.output);
    const transcript = account && (await packTranscript(chunks, account));
    // Nothing is awaited from here, or a reader on this connection could meet half a run.
    const serial = insertRun(sql, dataset, run);
    if (serial === undefined) return;
    sql.addOutput.run(serial, ...columnsOf(output));
    if (transcript) sql.addTranscript.run(serial, ...columnsOf(transcript));
  };
}

function columnsOf(stored: StoredText): [text: string, packed: Buffer | null] {
  return typeof stored === "string" ? [stored, null] : ["", stored];
}

/** Its serial, unless the store has the run already. */
function insertRun(sql: Statements, dataset: string, run: Run): number | bigint | undefined {
  const place = placeOf(run, sql.slotRuns.all(dataset, run.caseId, run.variantHash, run.round));
  if (place === "stored") return undefined;
  const { lastInsertRowid } = sql.addRun.run(
    dataset,
    run.id,
    run.caseId,
    run.taskHash,
    run.variantHash,
    run.round,
    run.outcome,
    Number(place === "counted"),
    run.outputHash,
    Buffer.byteLength(run.output),
    run.costUsd ?? null,
    run.seconds ?? null,
  );
  return lastInsertRowid;
}

/** A recomputed grade that differs is added as a revision; the old one stays. */
function addGrade(sql: Statements, { serial, criterionKey, grade }: StoredGrade): void {
  const json = JSON.stringify(grade);
  if (sql.addGrade.run(serial, criterionKey, 0, json).changes > 0) return;
  const latest = sql.latestGrade.get(serial, criterionKey);
  if (latest && latest.grade !== json)
    sql.addGrade.run(serial, criterionKey, latest.revision + 1, json);
}
