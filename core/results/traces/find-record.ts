import type { Hash } from "../../../schemas/primitives.ts";
import { GroundsealError } from "../../base/errors.ts";
import { storedRun } from "./stored-run.ts";
import type { Store } from "../../base/store/store.ts";
import { storedLog } from "./storage/sources.ts";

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
