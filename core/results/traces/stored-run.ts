import type { ArchivedRun } from "../../../schemas/export.ts";
import type { Store } from "../../base/store/store.ts";

/** A run with its output and transcript, as an export holds it. */
export async function storedRun(store: Store, serial: number): Promise<ArchivedRun> {
  return {
    kind: "run",
    ...(await store.runAt(serial)),
    output: (await store.outputs([serial])).get(serial) ?? "",
    account: (await store.transcripts([serial])).get(serial),
  };
}
