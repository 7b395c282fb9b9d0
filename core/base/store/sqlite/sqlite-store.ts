/* eslint-disable @typescript-eslint/require-await -- SQLite answers at once; the interface allows for a network. */
import { join } from "node:path";
import type { Database, Statement } from "better-sqlite3";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import type { Hash } from "../../../../schemas/primitives.ts";
import { SUMMARY_COLUMNS, type SummaryRow } from "../run-rows.ts";
import { column } from "../shared/database.ts";
import { storeOver } from "../shared/store-over.ts";
import { END_CLAIM } from "../shared/work.ts";
import type { BlobStore, Store, StoredGrade, TaskRef } from "../store.ts";
import { listFolder, unlessMissing, writeAtomically } from "../../system/files.ts";
import type { ChunkStore, PackedChunk } from "../chunk-store.ts";
import { openDatabase } from "./database.ts";
import { runWriters } from "./run-writer.ts";

const BYTES_USED = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
/** The first counts the commits of other connections, and the second this one's changes. */
const REVISION = "SELECT data_version, total_changes() FROM pragma_data_version";

export async function openSqliteStore(folder: string, scratch: string): Promise<Store> {
  const database = await openDatabase(folder);
  const { file } = database;
  const chunks = sqliteChunks(file);
  const writerOf = runWriters(file, chunks);
  const rowsOf = summaryReader(file);
  const addGrade = gradeAdder(file);
  const setBaseline = file.prepare("INSERT OR REPLACE INTO baselines VALUES (?, ?, ?)");
  const revision = file.prepare<[], number[]>(REVISION).raw();
  /** This connection's changes that were first grades or baselines. */
  let routineChanges = 0;

  return storeOver(database, {
    ...folderBlobs(join(folder, "blobs"), scratch),
    blobHashes: () => listFolderBlobs(join(folder, "blobs")),

    ...chunks,
    // Outside the queue, it would see the chunks of a transaction that may yet be rolled back.
    knownChunks: (hashes) => database.transact(() => chunks.knownChunks(hashes)),
    addChunks: (added) => database.transact(() => chunks.addChunks(added)),
    addDictionary: (format, list) => database.transact(() => chunks.addDictionary(format, list)),

    writeRuns: (dataset, write) => database.transact(() => write(writerOf(dataset))),
    settleClaim: ({ id, dataset }, run, account) =>
      database.transact(async (connection) => {
        await writerOf(dataset).addRun(run, account);
        await connection.run(END_CLAIM, [id]);
      }),
    summaryRows: async (dataset, tasks, states) => rowsOf(dataset, tasks, states),
    addGrades: (grades) =>
      database.transact(async () => {
        for (const grade of grades) if (addGrade(grade) === "first") routineChanges++;
      }),
    setBaselines: (dataset, baselines) =>
      database.transact(async () => {
        for (const [id, keys] of baselines)
          routineChanges += setBaseline.run(dataset, id, keys.join(" ")).changes;
      }),

    fileFaults: async () =>
      (await column<string>(database, "PRAGMA integrity_check")).filter((line) => line !== "ok"),
    bytesUsed: async () => (await column<number>(database, BYTES_USED))[0] ?? 0,
    revision: async () => String(revision.get()),
    async runsRevision() {
      const [theirs, own = 0] = revision.get() ?? [];
      return `${theirs} ${own - routineChanges}`;
    },
  });
}

function summaryReader(
  file: Database,
): (...given: Parameters<Store["runsOf"]>) => { task: TaskRef; row: SummaryRow }[] {
  const supersededStates = file
    .prepare<[string], Hash>("SELECT hash FROM variants WHERE dataset = ? AND superseded")
    .pluck();
  const caseRuns = file
    .prepare<[Hash, string, string], SummaryRow>(
      `SELECT ${SUMMARY_COLUMNS}, task_hash = ? FROM runs WHERE dataset = ? AND case_id = ?
       ORDER BY variant_hash, round, serial`,
    )
    .raw();
  // In one transaction, the file is locked once and not for every task.
  return file.transaction(
    (dataset: string, tasks: readonly TaskRef[], states?: readonly Hash[]) => {
      const superseded = new Set(supersededStates.all(dataset));
      const rows: { task: TaskRef; row: SummaryRow }[] = [];
      for (const task of tasks) {
        for (const row of caseRuns.all(task.taskHash, dataset, task.caseId)) {
          const variantHash = row[2];
          if (states?.includes(variantHash) ?? !superseded.has(variantHash))
            rows.push({ task, row });
        }
      }
      return rows;
    },
  );
}

/** A recomputed grade that differs is added as a revision; the old one stays. */
function gradeAdder(file: Database): (grade: StoredGrade) => "first" | "later" {
  const insert = file.prepare("INSERT OR IGNORE INTO grades VALUES (?, ?, ?, ?)");
  const latestOf = file.prepare<[number, Hash], { revision: number; grade: string }>(
    `SELECT revision, grade FROM grades WHERE serial = ? AND criterion_key = ?
     ORDER BY revision DESC LIMIT 1`,
  );
  return ({ serial, criterionKey, grade }) => {
    const json = JSON.stringify(grade);
    if (insert.run(serial, criterionKey, 0, json).changes > 0) return "first";
    const latest = latestOf.get(serial, criterionKey);
    if (latest && latest.grade !== json)
      insert.run(serial, criterionKey, latest.revision + 1, json);
    return "later";
  };
}

/** Blobs as plain files named by their hash, so that snapshots share unchanged files. */
function folderBlobs(folder: string, scratch: string): BlobStore {
  const fileOf = (hash: Hash): string => join(folder, hash.slice(0, 2), hash);
  return {
    hasBlob: async (hash) => (await unlessMissing(stat(fileOf(hash)))) !== undefined,
    putBlob: (hash, content) => writeAtomically(fileOf(hash), content, scratch),
    openBlob: (hash) => createReadStream(fileOf(hash), { highWaterMark: 1 << 20 }),
  };
}

async function listFolderBlobs(folder: string): Promise<Hash[]> {
  const subfolders = (await listFolder(folder)).filter((entry) => entry.isDirectory());
  const files = await Promise.all(subfolders.map(({ name }) => listFolder(join(folder, name))));
  return files.flat().flatMap(({ name }) => (/^[\da-f]{64}$/.test(name) ? name : []));
}

const HASHES = "(SELECT unhex(value) FROM json_each(?))";

/** It begins no transaction, so its writes are part of the caller's. */
function sqliteChunks(database: Database): ChunkStore {
  const column = <Value>(sql: string): Statement<unknown[], Value> =>
    database.prepare<unknown[], Value>(sql).pluck();
  const known = column<Hash>(`SELECT lower(hex(hash)) FROM chunks WHERE hash IN ${HASHES}`);
  const chunks = database.prepare<[string], PackedChunk>(
    `SELECT lower(hex(hash)) AS hash, dictionary, packed FROM chunks WHERE chunks.hash IN ${HASHES}`,
  );
  const addChunk = database.prepare("INSERT OR IGNORE INTO chunks VALUES (unhex(?), ?, ?)");
  const dictionary = column<Buffer>("SELECT chunk_list FROM dictionaries WHERE serial = ?");
  const latest = column<number | null>("SELECT max(serial) FROM dictionaries WHERE format = ?");
  const addDictionary = database.prepare("INSERT INTO dictionaries VALUES (NULL, ?, ?)");
  return {
    knownChunks: async (hashes) => new Set(known.all(JSON.stringify(hashes))),
    chunks: async (hashes) =>
      new Map(chunks.all(JSON.stringify(hashes)).map((chunk) => [chunk.hash, chunk])),
    async addChunks(added) {
      for (const chunk of added) addChunk.run(chunk.hash, chunk.dictionary, chunk.packed);
    },
    dictionary: async (serial) => dictionary.get(serial),
    latestDictionary: async (format) => latest.get(format) ?? undefined,
    addDictionary: async (format, chunkList) =>
      Number(addDictionary.run(format, chunkList).lastInsertRowid),
  };
}
