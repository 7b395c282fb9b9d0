import type { Database, Statement } from "better-sqlite3";
import type { Hash } from "../../../schemas/primitives.ts";
import type { Run } from "../../../schemas/run.ts";
import type { TextRow } from "./packing/run-texts.ts";
import { SUMMARY_COLUMNS, type SummaryRow } from "./run-rows.ts";

export interface Statements {
  putVariant: Statement<[dataset: string, hash: Hash, variant: string]>;
  supersede: Statement<[dataset: string, hash: Hash, name: string]>;
  variants: Statement<[dataset: string], string>;
  variantStates: Statement<[dataset: string], string>;
  superseded: Statement<[dataset: string], Hash>;
  slotRuns: Statement<
    [dataset: string, caseId: string, variantHash: Hash, round: number],
    Pick<Run, "id" | "taskHash" | "outputHash"> & { counted: number }
  >;
  /** By position, in the order of the table's columns: binding by name costs more than inserting. */
  addRun: Statement<(string | number | null)[]>;
  addOutput: Statement<[serial: number | bigint, output: string, packed: Buffer | null]>;
  addTranscript: Statement<[serial: number | bigint, account: string, packed: Buffer | null]>;
  transcripts: Statement<[serials: string], TextRow>;
  hasRuns: Statement<[dataset: string, caseIds: string], number>;
  taskRuns: Statement<[dataset: string, caseId: string, taskHash: Hash], SummaryRow>;
  countRuns: Statement<[dataset: string], number>;
  countRunsByCase: Statement<[dataset: string, caseIds: string, without: string], [string, number]>;
  outputs: Statement<[serials: string], TextRow>;
  grades: Statement<[serials: string], [number, Hash, string]>;
  latestGrade: Statement<[serial: number, key: Hash], { revision: number; grade: string }>;
  addGrade: Statement<[serial: number, key: Hash, revision: number, grade: string]>;
  baselines: Statement<[dataset: string, caseIds: string], [string, string]>;
  setBaseline: Statement<[dataset: string, caseId: string, keys: string]>;
}

/** A list of any length as one parameter, passed as JSON. */
const LIST = "(SELECT value FROM json_each(?))";

export function prepareStatements(database: Database): Statements {
  const column = <Given extends unknown[], Row>(sql: string): Statement<Given, Row> =>
    database.prepare<Given, Row>(sql).pluck();
  const tuples = <Given extends unknown[], Row>(sql: string): Statement<Given, Row> =>
    database.prepare<Given, Row>(sql).raw();
  return {
    putVariant: database.prepare(
      `INSERT INTO variants (dataset, hash, variant) VALUES (?, ?, ?)
       ON CONFLICT (dataset, hash) DO UPDATE SET variant = excluded.variant, superseded = 0`,
    ),
    supersede: database.prepare(
      `UPDATE variants SET superseded = 1
       WHERE dataset = ? AND hash <> ? AND variant ->> 'name' = ?`,
    ),
    superseded: column("SELECT hash FROM variants WHERE dataset = ? AND superseded"),
    variants: column(
      "SELECT variant FROM variants WHERE dataset = ? AND NOT superseded ORDER BY serial",
    ),
    variantStates: column("SELECT variant FROM variants WHERE dataset = ? ORDER BY serial"),
    slotRuns: database.prepare(
      `SELECT id, task_hash AS taskHash, output_hash AS outputHash, counted FROM runs
       WHERE dataset = ? AND case_id = ? AND variant_hash = ? AND round = ?`,
    ),
    addRun: database.prepare<(string | number | null)[]>(
      `INSERT INTO runs (dataset, id, case_id, task_hash, variant_hash, round, outcome, counted,
                         output_hash, output_bytes, cost_usd, seconds)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    ),
    addOutput: database.prepare("INSERT INTO outputs VALUES (?, ?, ?)"),
    addTranscript: database.prepare("INSERT INTO transcripts VALUES (?, ?, ?)"),
    transcripts: tuples(
      `SELECT serial, coalesce(packed, account) FROM transcripts WHERE serial IN ${LIST}`,
    ),
    hasRuns: column(
      `SELECT 1 FROM runs WHERE dataset = ? AND case_id IN ${LIST} AND counted LIMIT 1`,
    ),
    taskRuns: tuples(
      `SELECT ${SUMMARY_COLUMNS} FROM runs WHERE dataset = ? AND case_id = ? AND task_hash = ?`,
    ),
    countRuns: column("SELECT count(*) FROM runs WHERE dataset = ?"),
    countRunsByCase: tuples(
      `SELECT case_id, sum(counted) FROM runs WHERE dataset = ? AND case_id IN ${LIST}
       AND variant_hash NOT IN ${LIST} GROUP BY case_id`,
    ),
    outputs: tuples(`SELECT serial, coalesce(packed, output) FROM outputs WHERE serial IN ${LIST}`),
    grades: tuples(
      `SELECT serial, criterion_key, grade FROM grades WHERE serial IN ${LIST}
       ORDER BY serial, criterion_key, revision`,
    ),
    latestGrade: database.prepare(
      `SELECT revision, grade FROM grades WHERE serial = ? AND criterion_key = ?
       ORDER BY revision DESC LIMIT 1`,
    ),
    addGrade: database.prepare("INSERT OR IGNORE INTO grades VALUES (?, ?, ?, ?)"),
    baselines: tuples(
      `SELECT case_id, criterion_keys FROM baselines WHERE dataset = ? AND case_id IN ${LIST}`,
    ),
    setBaseline: database.prepare("INSERT OR REPLACE INTO baselines VALUES (?, ?, ?)"),
  };
}
