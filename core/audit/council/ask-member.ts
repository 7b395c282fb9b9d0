import { setTimeout as sleep } from "node:timers/promises";
import { samplingFor } from "../../grading/judges/load.ts";
import { callModel } from "../../running/models/call.ts";
import type { Model } from "../../running/models/model.ts";
import type { ToolLoop } from "../../running/models/tool-loop.ts";
import { costOfCall } from "../../running/runs/budget.ts";
import { backoff } from "../../running/runs/outage.ts";
import type { Store } from "../../base/store/store.ts";

const ATTEMPTS = 3;
/** The council is advice, so nobody is kept waiting for it for long. */
const LONGEST_WAIT_SECONDS = 30;

/** Calls one member, briefly tries again through an outage, and charges every attempt. */
export function askMember(
  store: Store,
  dataset: string,
  seat: Model,
  signal: AbortSignal | undefined,
): ToolLoop["ask"] {
  return async (messages, tools) => {
    for (let attempt = 1; ; attempt++) {
      const outcome = await callModel(seat, { messages, tools, signal, ...samplingFor(seat, {}) });
      const usd = costOfCall({ at: 0, ...outcome.call });
      await store.charge({ dataset, purpose: "council", usd });
      if (outcome.kind !== "outage" || attempt === ATTEMPTS) return outcome;
      if ((outcome.retryAfterSeconds ?? 0) > LONGEST_WAIT_SECONDS) return outcome;
      await sleep(backoff(attempt), undefined, { signal });
    }
  };
}
