import type { RunAccount } from "../../../schemas/run.ts";
import type { Step } from "../../../schemas/transcript.ts";
import type { FinishedRun } from "../gateway/session.ts";
import type { Claim, Store } from "../../base/store.ts";
import { costOfCall, totalCost } from "../models/record.ts";
import { attemptedRun } from "./identity.ts";

/** Undefined if any call has no price. */
export function costOfSteps(steps: readonly Step[]): number | undefined {
  return totalCost(steps.filter((step) => step.kind === "model").map(costOfCall));
}

export function keepRun(store: Store, claim: Claim, finished: FinishedRun): Promise<void> {
  const { ending, steps, seconds } = finished;
  const account: RunAccount = {
    version: 1,
    claim: claim.id,
    steps,
    log: ending.log,
    ...(ending.outcome !== "answered" && { cause: ending.cause, reason: ending.reason }),
  };
  const output = ending.outcome === "harness-fault" ? "" : (ending.output ?? "");
  const content = { outcome: ending.outcome, output, costUsd: costOfSteps(steps), seconds };
  return store.settleClaim(claim, attemptedRun(claim, content, account), account);
}

/** Keeps a run that never came to an ending as a harness fault. */
export function keepBrokenRun(
  store: Store,
  claim: Claim,
  { costUsd, ...rest }: Omit<RunAccount, "version"> & { costUsd: number | undefined },
): Promise<void> {
  const account: RunAccount = { version: 1, claim: claim.id, ...rest };
  const run = attemptedRun(claim, { outcome: "harness-fault", output: "", costUsd }, account);
  return store.settleClaim(claim, run, account);
}

/** Frees the slots that dead workers held. */
export async function keepAbandonedRuns(store: Store, worker: string): Promise<void> {
  for (const { costUsd, ...claim } of await store.lapsedClaims(worker)) {
    const reason = "Its worker died while it was under way.";
    await keepBrokenRun(store, claim, { steps: [], cause: "worker", reason, costUsd });
  }
}
