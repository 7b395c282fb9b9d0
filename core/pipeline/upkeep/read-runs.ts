import type { Run, RunAccount } from "../../../schemas/run.ts";
import { derivedRun } from "../../running/runs/identity.ts";
import type { ListedRun } from "../../base/store/inventory.ts";
import { damaged } from "../../base/store/packing/damaged.ts";
import type { Store } from "../../base/store/store.ts";

export interface WholeRun {
  run: Run & ListedRun;
  account: RunAccount | undefined;
}

/** Each with its output and transcript, once they have been checked against its id. */
export async function readRuns(store: Store, listed: readonly ListedRun[]): Promise<WholeRun[]> {
  const serials = listed.map(({ serial }) => serial);
  const [outputs, accounts] = [await store.outputs(serials), await store.transcripts(serials)];
  return listed.map((head) => {
    const [output, account] = [outputs.get(head.serial), accounts.get(head.serial)];
    if (output === undefined) throw damaged("a run's output is missing");
    const run = { ...head, output };
    const derived = derivedRun(run, account);
    if (derived.outputHash !== head.outputHash)
      throw damaged("a run's output differs from its hash");
    if (derived.id !== head.id) throw damaged("a run's fields or transcript differ from its id");
    return { run, account };
  });
}
