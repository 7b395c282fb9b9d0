import type { Grade } from "../../../../schemas/grade.ts";
import type { Hash } from "../../../../schemas/primitives.ts";
import type { Run, RunAccount, Slot, Variant } from "../../../../schemas/run.ts";
import { groupBy } from "../../system/collections.ts";
import type { ArchiveWriter, Placement, RunWriter, StoredGrade, VariantState } from "../store.ts";
import type { ChunkStore } from "../chunk-store.ts";
import { batchedChunks } from "../packing/batched-chunks.ts";
import { fillsSlot, SLOT_RUN_COLUMNS, type SlotRun } from "../run-rows.ts";
import type { Connection, Database } from "../shared/database.ts";
import { END_CLAIM, IN_SLOT, slotOf } from "../shared/work.ts";
import type { Claim } from "../work-store.ts";
import { packOutput, packTranscript, type StoredText } from "../packing/run-texts.ts";
import { restoreGrades } from "./grades.ts";
import { columnsOf } from "./connections.ts";

const BATCH_RUNS = 500;
const BATCH_CHARACTERS = 4 * 2 ** 20;

type KnownRun = SlotRun & Placement;
/** One variant's runs, by round and case. */
type Slots = Map<string, KnownRun[]>;

export function writeRuns<Result>(
  database: Database,
  chunks: ChunkStore,
  dataset: string,
  write: (writer: RunWriter & ArchiveWriter) => Promise<Result>,
): Promise<Result> {
  return database.transact(
    async (connection) => {
      const writer = new BatchWriter(connection, chunks, dataset);
      const result = await write(writer);
      await writer.flush();
      return result;
    },
    { lock: runsLock(dataset), once: true },
  );
}

export async function settleClaim(
  database: Database,
  chunks: ChunkStore,
  { id, dataset }: Claim,
  run: Run,
  account: RunAccount,
): Promise<void> {
  const batched = batchedChunks(chunks);
  const packed = await packRun(batched, run, account);
  await batched.flush();
  await database.transact(
    async (connection) => {
      const sql = `SELECT ${SLOT_RUN_COLUMNS} FROM runs WHERE ${IN_SLOT}`;
      const earlier = await connection.rows<SlotRun>(sql, slotOf({ ...run, dataset }));
      if (earlier.every((other) => other.id !== run.id))
        await insertRuns(connection, dataset, [{ ...packed, counted: fillsSlot(run, earlier) }]);
      await connection.run(END_CLAIM, [id]);
    },
    { lock: runsLock(dataset) },
  );
}

/** Nobody else adds runs meanwhile, so it reads a variant's slots once and places runs in memory. */
class BatchWriter implements RunWriter, ArchiveWriter {
  readonly #connection: Connection;
  readonly #chunks: ReturnType<typeof batchedChunks>;
  readonly #dataset: string;
  readonly #variants = new Map<Hash, Slots>();
  #reserved: number[] = [];
  #runsAdded = 0;
  #runs: PlacedRun[] = [];
  #characters = 0;
  #grades: StoredGrade[] = [];

  constructor(connection: Connection, chunks: ChunkStore, dataset: string) {
    this.#connection = connection;
    this.#chunks = batchedChunks(chunks);
    this.#dataset = dataset;
  }

  async putVariant(variant: Variant): Promise<void> {
    await this.putState({ variant, superseded: false });
    await this.#connection.run(
      "UPDATE variants SET superseded = true WHERE dataset = $1 AND hash <> $2 AND name = $3",
      [this.#dataset, variant.hash, variant.name],
    );
  }

  putState({ variant, superseded }: VariantState): Promise<void> {
    return this.#connection.run(
      `INSERT INTO variants VALUES (DEFAULT, $1, $2, $3, $4, $5) ON CONFLICT (dataset, hash) DO UPDATE
       SET name = excluded.name, variant = excluded.variant, superseded = excluded.superseded`,
      [this.#dataset, variant.hash, variant.name, JSON.stringify(variant), superseded],
    );
  }

  async earlierRuns(slot: Omit<Slot, "taskHash">): Promise<KnownRun[]> {
    const slots = await this.#slotsOf(slot.variantHash);
    return slots.get(keyOf(slot))?.filter(({ counted }) => counted) ?? [];
  }

  async addRun(run: Run, account?: RunAccount): Promise<void> {
    await this.restoreRun(run, account);
  }

  async restoreRun(run: Run, account?: RunAccount): Promise<Placement & { isNew: boolean }> {
    const slots = await this.#slotsOf(run.variantHash);
    const earlier = slots.get(keyOf(run)) ?? [];
    const same = earlier.find(({ id }) => id === run.id);
    if (same) return { serial: same.serial, counted: same.counted, isNew: false };

    const { id, taskHash, outputHash } = run;
    const [serial, counted] = [await this.#nextSerial(), fillsSlot(run, earlier)];
    slots.set(keyOf(run), earlier.concat({ id, taskHash, outputHash, serial, counted }));
    this.#runs.push({ ...(await packRun(this.#chunks, run, account)), serial, counted });
    this.#characters += run.output.length;
    if (this.#runs.length >= BATCH_RUNS || this.#characters >= BATCH_CHARACTERS) await this.flush();
    return { serial, counted, isNew: true };
  }

  async restoreGrade(serial: number, criterionKey: Hash, grade: Grade): Promise<void> {
    if (this.#grades.push({ serial, criterionKey, grade }) >= BATCH_RUNS) await this.flush();
  }

  async flush(): Promise<void> {
    await this.#chunks.flush();
    await insertRuns(this.#connection, this.#dataset, this.#runs);
    await restoreGrades(this.#connection, this.#grades);
    this.#runs = [];
    this.#grades = [];
    this.#characters = 0;
  }

  async #slotsOf(variantHash: Hash): Promise<Slots> {
    const known = this.#variants.get(variantHash);
    if (known) return known;
    const runs = await this.#connection.rows<KnownRun & Pick<Slot, "caseId" | "round">>(
      `SELECT case_id AS "caseId", round, ${SLOT_RUN_COLUMNS} FROM runs
       WHERE dataset = $1 AND variant_hash = $2 ORDER BY serial`,
      [this.#dataset, variantHash],
    );
    const slots = groupBy(runs, keyOf);
    this.#variants.set(variantHash, slots);
    return slots;
  }

  /** Reserved in blocks that grow, so that a short import leaves only a short gap. */
  async #nextSerial(): Promise<number> {
    if (this.#reserved.length === 0) {
      const rows = await this.#connection.tuples<[number]>(
        `SELECT ${NEXT_SERIAL} FROM generate_series(1, $1) ORDER BY 1 DESC`,
        [Math.min(this.#runsAdded + 1, BATCH_RUNS)],
      );
      this.#reserved = rows.flat();
    }
    this.#runsAdded += 1;
    return Number(this.#reserved.pop());
  }
}

function keyOf({ caseId, round }: Pick<Slot, "caseId" | "round">): string {
  return `${round} ${caseId}`;
}

interface PackedRun {
  run: Run;
  output: StoredText;
  transcript: StoredText | undefined;
}

interface PlacedRun extends PackedRun {
  /** The next one, if none is given. */
  serial?: number;
  counted: boolean;
}

const NEXT_SERIAL = "nextval('runs_serial_seq')";

/** Whoever adds runs holds it. So a slot is filled once, and a dataset's serials commit in order. */
function runsLock(dataset: string): string {
  return `runs of ${dataset}`;
}

async function packRun(
  chunks: ChunkStore,
  run: Run,
  account: RunAccount | undefined,
): Promise<PackedRun> {
  const output = await packOutput(chunks, run.output);
  return { run, output, transcript: account && (await packTranscript(chunks, account)) };
}

async function insertRuns(
  connection: Connection,
  dataset: string,
  runs: readonly PlacedRun[],
): Promise<void> {
  if (runs.length === 0) return;
  await connection.run(
    `WITH given AS MATERIALIZED (
       SELECT coalesce(reserved, ${NEXT_SERIAL}) AS serial, * FROM unnest(
         $2::bigint[], $3::text[], $4::text[], $5::text[], $6::text[], $7::bigint[], $8::text[],
         $9::boolean[], $10::text[], $11::bigint[], $12::float8[], $13::float8[],
         $14::text[], $15::bytea[], $16::text[], $17::bytea[]
       ) AS run (reserved, id, case_id, task_hash, variant_hash, round, outcome,
                 counted, output_hash, output_bytes, cost_usd, seconds,
                 output, packed_output, account, packed_account)
     ), new_outputs AS (
       INSERT INTO outputs SELECT serial, output, packed_output FROM given
     ), new_transcripts AS (
       INSERT INTO transcripts SELECT serial, account, packed_account FROM given
       WHERE account IS NOT NULL OR packed_account IS NOT NULL
     )
     INSERT INTO runs SELECT serial, $1, id, case_id, task_hash, variant_hash, round, outcome,
       counted, output_hash, output_bytes, cost_usd, seconds FROM given`,
    [dataset, ...columnsOf(runs.map(rowOf))],
  );
}

function rowOf({ serial, counted, run, output, transcript }: PlacedRun): unknown[] {
  return [
    ...[serial, run.id, run.caseId, run.taskHash, run.variantHash, run.round, run.outcome],
    ...[counted, run.outputHash, Buffer.byteLength(run.output), run.costUsd, run.seconds],
    ...textOrPacked(output),
    ...textOrPacked(transcript),
  ];
}

function textOrPacked(stored: StoredText | undefined): unknown[] {
  return typeof stored === "string" ? [stored, null] : [null, stored];
}
