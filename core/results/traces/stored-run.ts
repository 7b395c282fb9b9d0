import type { ArchivedRun } from "../../../schemas/export.ts";
import type { Store } from "../../base/store/store.ts";
import type { Run, RunAccount } from "../../../schemas/run.ts";
import type { Trace } from "../../../schemas/trace.ts";
import { sha256 } from "../../base/system/hash.ts";
import { traceOfRun } from "./trace-of-run.ts";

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
