import type { RunAccount } from "../../../schemas/run.ts";
import type { Claim, Store } from "../../base/store.ts";
import type { Ending } from "../gateway/ending.ts";
import { attemptedRun } from "./identity.ts";

/** An outside harness can stop its own server, so that must not earn it another attempt. */
export const ABANDONED = {
  outcome: "agent-failure",
  cause: "abandoned",
  reason: "It was still open when its server stopped.",
} as const satisfies Ending;

type LapsedClaim = Awaited<ReturnType<Store["lapsedClaims"]>>[number];

/** Fails the runs that outside harnesses had open on a dead server. Returns the other lapsed claims. */
export async function countAbandonedRuns(store: Store, worker = ""): Promise<LapsedClaim[]> {
  const others: LapsedClaim[] = [];
  for (const claim of await store.lapsedClaims(worker)) {
    if (!(await isOutside(store, claim))) {
      others.push(claim);
      continue;
    }
    const { outcome, ...why } = ABANDONED;
    const account: RunAccount = { version: 1, claim: claim.id, steps: [], ...why };
    await store.settleClaim(claim, attemptedRun(claim, { outcome, output: "" }, account), account);
  }
  return others;
}

async function isOutside(store: Store, { dataset, variantHash }: Claim): Promise<boolean> {
  const states = await store.variantStates(dataset);
  return states.some(({ hash, kind }) => hash === variantHash && kind === "outside");
}
