// Lists of everything in a store, for checking and moving it, in SQL that both databases speak.
import type { Hash } from "../../../schemas/primitives.ts";
import type { Slot } from "../../../schemas/run.ts";
import type { PackedChunk } from "./chunk-store.ts";
import { HEAD_COLUMNS, toHead, type HeadRow, type RunHead } from "./run-rows.ts";
import type { Tables } from "./store.ts";

export type ListedRun = RunHead & { serial: number; outputHash: Hash };

const REPLY_TABLES = { seat_replies: "reply", council_notes: "note" } as const;
export type ReplyTable = keyof typeof REPLY_TABLES;

const ROWS_A_PAGE = 200;
const BYTES_A_BATCH = 16 * 2 ** 20;
/** A list of chunks takes 36 bytes to name about 64 KiB. */
export const TRANSCRIPT_BYTES = "CAST(2000 AS bigint) * coalesce(length(packed), 0)";

export async function storedDatasets(tables: Tables): Promise<string[]> {
  const rows = await tables.select<{ dataset: string }>(
    "SELECT dataset FROM variants UNION SELECT dataset FROM runs ORDER BY 1",
  );
  return rows.map(({ dataset }) => dataset);
}

/** Oldest first, in batches whose outputs and transcripts fit in memory together. */
export async function* listRuns(tables: Tables, dataset: string): AsyncGenerator<ListedRun[]> {
  type Row = HeadRow & { serial: number; outputHash: Hash; bytes: number };
  // The `||` keeps the planner from sorting the whole dataset for each page.
  const sql = `SELECT serial, ${HEAD_COLUMNS}, output_hash AS "outputHash",
      output_bytes + ${TRANSCRIPT_BYTES} AS bytes
    FROM runs LEFT JOIN transcripts USING (serial) WHERE dataset || '' = $1 AND`;
  for await (const page of pages<Row>(tables, sql, "serial", [dataset])) {
    for (const batch of inBatchesOfBytes(page)) yield batch.map(({ bytes, ...row }) => toHead(row));
  }
}

export function* inBatchesOfBytes<Item extends { bytes: number }>(
  items: readonly Item[],
): Generator<Item[]> {
  let [start, bytes] = [0, 0];
  for (const [index, item] of items.entries()) {
    bytes += item.bytes;
    if (bytes < BYTES_A_BATCH && index < items.length - 1) continue;
    yield items.slice(start, index + 1);
    [start, bytes] = [index + 1, 0];
  }
}

export function listReplies(
  tables: Tables,
  table: ReplyTable,
): AsyncGenerator<{ key: Hash; json: string }[]> {
  return pages(tables, `SELECT key, ${REPLY_TABLES[table]} AS json FROM ${table} WHERE`, "key");
}

export async function* listChunks(tables: Tables): AsyncGenerator<PackedChunk> {
  type Row = Omit<PackedChunk, "hash"> & { hash: Hash | Buffer };
  const sql = "SELECT hash, dictionary, packed FROM chunks WHERE";
  for await (const page of pages<Row>(tables, sql, "hash"))
    for (const row of page) yield { ...row, hash: row.hash.toString("hex") };
}

/** Slots in which any run counts but the first that is no harness fault, or that one does not. */
export function miscountedSlots(tables: Tables): Promise<(Slot & { dataset: string })[]> {
  return tables.select(
    `SELECT dataset, case_id AS "caseId", task_hash AS "taskHash", variant_hash AS "variantHash", round
     FROM runs GROUP BY dataset, case_id, variant_hash, round, task_hash
     HAVING sum(CASE WHEN counted THEN serial ELSE 0 END)
       <> coalesce(min(CASE WHEN outcome <> 'harness-fault' THEN serial END), 0)`,
  );
}

/** The serials of runs that are gone, though their output or grades are still there. */
export async function lostRuns(tables: Tables): Promise<number[]> {
  const rows = await tables.select<{ serial: number }>(
    `SELECT serial FROM outputs UNION SELECT serial FROM grades
     EXCEPT SELECT serial FROM runs ORDER BY 1`,
  );
  return rows.map(({ serial }) => serial);
}

/** `sql` ends where a further condition can follow. */
async function* pages<Row extends object>(
  tables: Tables,
  sql: string,
  key: keyof Row & string,
  values: readonly unknown[] = [],
): AsyncGenerator<Row[]> {
  const order = `ORDER BY ${key} LIMIT ${ROWS_A_PAGE}`;
  let page = await tables.select<Row>(`${sql} true ${order}`, values);
  for (let last = page.at(-1); last; last = page.at(-1)) {
    yield page;
    const next = `${sql} ${key} > $${values.length + 1} ${order}`;
    page = await tables.select<Row>(next, [...values, last[key]]);
  }
}
