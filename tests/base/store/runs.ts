import { attemptedRun, makeRun } from "../../../core/running/runs/identity.ts";
import type { Store } from "../../../core/base/store/store.ts";
import { sha256 } from "../../../core/base/system/hash.ts";
import type { Grade } from "../../../schemas/grade.ts";
import type { Run, RunAccount, RunContent, Slot, Variant } from "../../../schemas/run.ts";

export const TASK = sha256("task");
export const KEY = sha256("criterion");
export const PASS = { outcome: "pass" } as Grade;
export const FAIL = { outcome: "fail" } as Grade;
export const LEASE = { worker: "one", milliseconds: 600_000 };

export const variant = (name: string, state = name): Variant => ({
  hash: sha256(state),
  name,
  family: "family",
  kind: "imported",
});

export const slot = (caseId: string, more: Partial<Slot> = {}): Slot => ({
  caseId,
  taskHash: TASK,
  variantHash: sha256("ada"),
  round: 1,
  ...more,
});

export const answer = (where: Slot, output: string, more: Partial<RunContent> = {}) =>
  makeRun(where, { outcome: "answered", output, ...more });

/** The arguments of `settleClaim`, with a transcript that is long enough to be packed. */
export function attempt(where: Slot, id: string, outcome: Run["outcome"] = "answered") {
  const claim = { ...where, id, dataset: "quiz" };
  const account = { claim: id, reason: `${id} thought it over. `.repeat(100) } as RunAccount;
  return [claim, attemptedRun(claim, { outcome, output: id }, account), account] as const;
}

export const add = (store: Store, runs: Run[], dataset = "quiz") =>
  store.addRuns(dataset, async (writer) => {
    await writer.putVariant(variant("ada"));
    for (const run of runs) await writer.addRun(run);
  });
