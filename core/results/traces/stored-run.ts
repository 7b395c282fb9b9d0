import type { ArchivedRun } from "../../../schemas/export.ts";
import type { Store } from "../../base/store.ts";
import type { Run, RunAccount } from "../../../schemas/run.ts";
import type { Trace } from "../../../schemas/trace.ts";
import { sha256 } from "../../base/data.ts";
import { traceOfRun } from "./trace-of-run.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import { GroundsealError } from "../../base/errors.ts";
import { storedLog } from "./storage/sources.ts";

/** A run with its output and transcript, as an export holds it. */
export async function storedRun(store: Store, serial: number): Promise<ArchivedRun> {
  return {
    kind: "run",
    ...(await store.runAt(serial)),
    output: (await store.outputs([serial])).get(serial) ?? "",
    account: (await store.transcripts([serial])).get(serial),
  };
}

interface StoredTrace {
  run: Run;
  account: RunAccount | undefined;
  trace: Trace;
}

export async function storedTrace(store: Store, serial: number): Promise<StoredTrace> {
  const output = (await store.outputs([serial])).get(serial) ?? "";
  const run = { ...(await store.runAt(serial)), output, outputHash: sha256(output) };
  const account = (await store.transcripts([serial])).get(serial);
  return { run, account, trace: traceOfRun(run, account) };
}

export type TraceRecord = { kind: "source"; id: Hash } | { kind: "run"; id: Hash; serial: number };

/** The one source or run whose id starts so. */
export async function findRecord(store: Store, prefix: string): Promise<TraceRecord> {
  const start = prefix.toLowerCase();
  const sources = (await store.sources()).filter(({ id }) => id.startsWith(start));
  const [record, other]: TraceRecord[] = [
    ...sources.map(({ id }) => ({ kind: "source" as const, id })),
    ...(await store.runsStartingWith(start)).map((run) => ({ kind: "run" as const, ...run })),
  ];
  if (record && !other) return record;
  throw new GroundsealError(
    "invalid-input",
    `${other ? "More than one" : "No"} source or run has an id that starts with "${prefix}".`,
    other ? "Give more of the id." : "`groundseal traces ingest FILE` prints a log's id.",
  );
}

export async function* recordBytes(store: Store, record: TraceRecord): AsyncGenerator<Uint8Array> {
  if (record.kind === "source") yield* (await storedLog(store, record.id)).read();
  else yield Buffer.from(`${JSON.stringify(await storedRun(store, record.serial))}\n`);
}
