import { setTimeout as sleep } from "node:timers/promises";
import { backoffSeconds } from "../../base/http.ts";
import type { Charge, Store } from "../../base/store.ts";
import { callModel, type CallOutcome, type ModelRequest } from "./call.ts";
import type { Outage } from "./failure.ts";
import type { Model } from "./model.ts";
import { costOfCall } from "./record.ts";

const BACKOFF = { firstWaitSeconds: 0.25, longestWaitSeconds: 15 };
/** However little patience there is, an outage is given up only after this many. */
export const FEWEST_ATTEMPTS = 3;
export const LONGEST_RETRY_AFTER_SECONDS = 900;

/** The wait after so many outages in a row. */
export function backoffMilliseconds(outages: number): number {
  return backoffSeconds(outages, BACKOFF) * 1000;
}

export interface CallTerms extends Pick<Charge, "dataset" | "purpose"> {
  store: Store;
  /** How long an outage is waited out. */
  outageSeconds: number;
  /** A provider that asks for a longer wait is given up at once. */
  longestRetryAfterSeconds?: number;
  /** Throws if no more may be spent. */
  beforeAttempt?: () => Promise<void>;
}

/** How the last attempt ended. It is an outage only if waiting was no longer worth it. */
export type ChargedOutcome = CallOutcome & { attempts: number };

/** Calls a model until it replies or refuses, and charges every attempt to the budget. */
export async function callAndCharge(
  model: Model,
  request: ModelRequest,
  terms: CallTerms,
): Promise<ChargedOutcome> {
  const { store, dataset, purpose, outageSeconds } = terms;
  const { signal, offClock = (wait: () => Promise<void>): Promise<void> => wait() } = request;
  const giveUpAt = Date.now() + outageSeconds * 1000;
  for (let attempts = 1; ; attempts++) {
    await terms.beforeAttempt?.();
    const outcome = await callModel(model, request);
    await store.charge({ dataset, purpose, usd: costOfCall(outcome.call) });
    if (outcome.kind !== "outage" || isHopeless(outcome, attempts, giveUpAt, terms)) {
      return { ...outcome, attempts };
    }
    // A Retry-After holds back every call to the model, so the next attempt waits for it by itself.
    await offClock(() => sleep(backoffMilliseconds(attempts), undefined, { signal }));
  }
}

/** A reply from another model is paid for, so it gets few attempts however much time is left. */
function isHopeless(
  { cause, retryAfterSeconds = 0 }: Outage,
  attempts: number,
  giveUpAt: number,
  { longestRetryAfterSeconds = LONGEST_RETRY_AFTER_SECONDS }: CallTerms,
): boolean {
  if (retryAfterSeconds > longestRetryAfterSeconds) return true;
  return attempts >= FEWEST_ATTEMPTS && (cause === "version" || Date.now() >= giveUpAt);
}
