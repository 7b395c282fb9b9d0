import type { Run, RunAccount } from "../../../../schemas/run.ts";
import type { ChunkStore } from "../chunk-store.ts";
import { packOutput, packTranscript, type StoredText } from "../packing/run-texts.ts";
import type { Connection } from "../shared/database.ts";
import { columnsOf } from "./connections.ts";

export interface PackedRun {
  run: Run;
  output: StoredText;
  transcript: StoredText | undefined;
}

export interface PlacedRun extends PackedRun {
  /** The next one, if none is given. */
  serial?: number;
  counted: boolean;
}

export const NEXT_SERIAL = "nextval('runs_serial_seq')";

/** Whoever adds runs holds it. So a slot is filled once, and a dataset's serials commit in order. */
export function runsLock(dataset: string): string {
  return `runs of ${dataset}`;
}

export async function packRun(
  chunks: ChunkStore,
  run: Run,
  account: RunAccount | undefined,
): Promise<PackedRun> {
  const output = await packOutput(chunks, run.output);
  return { run, output, transcript: account && (await packTranscript(chunks, account)) };
}

export async function insertRuns(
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
