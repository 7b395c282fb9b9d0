import type { Run, RunAccount } from "../../../schemas/run.ts";
import type { Span, Trace } from "../../../schemas/trace.ts";
import type { Store } from "../../store/store.ts";
import { sha256 } from "../../system/hash.ts";

export interface StoredTrace {
  run: Run;
  account: RunAccount | undefined;
  trace: Trace;
}

export async function storedTrace(store: Store, serial: number): Promise<StoredTrace> {
  const output = (await store.outputs([serial])).get(serial) ?? "";
  const run = { ...(await store.runAt(serial)), output, outputHash: sha256(output) };
  const account = (await store.transcripts([serial])).get(serial);
  const { id: name, outcome, costUsd, seconds } = run;
  const spans = (account?.steps ?? []).map((step, at): Span => ({
    ...step,
    place: `/steps/${at}`,
    name: step.kind === "tool" ? step.tool : step.model,
  }));
  const trace = {
    place: "",
    name,
    outcome,
    reason: account?.reason,
    output,
    costUsd,
    seconds,
    spans,
  };
  return { run, account, trace };
}
