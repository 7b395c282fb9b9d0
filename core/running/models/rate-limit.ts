import { setTimeout as sleep } from "node:timers/promises";
import { apiRoot, type Model } from "./model.ts";

/** Runs a wait that is the harness's doing, so that a run's clock can stand still meanwhile. */
export type OffClock = (wait: () => Promise<void>) => Promise<void>;

/** Times are by `performance.now()`. */
interface Queue {
  nextTurnAt: number;
  heldUntil: number;
}

/** A provider's limit is on the model, whichever run, alias or judge calls it. */
const queues = new Map<string, Queue>();

function queueOf(model: Model): Queue {
  const key = `${apiRoot(model)} ${model.id}`;
  const queue = queues.get(key) ?? { nextTurnAt: 0, heldUntil: 0 };
  queues.set(key, queue);
  return queue;
}

/** Waits until `requestsPerMinute` and any Retry-After allow one more request. */
export async function takeTurn(
  model: Model,
  signal?: AbortSignal,
  offClock: OffClock = (wait) => wait(),
): Promise<void> {
  const queue = queueOf(model);
  const gap = model.requestsPerMinute ? 60_000 / model.requestsPerMinute : 0;
  // A hold that begins during the wait sends the caller to the back, so that no burst follows it.
  do {
    const turnAt = Math.max(performance.now(), queue.nextTurnAt, queue.heldUntil);
    queue.nextTurnAt = turnAt + gap;
    const delay = Math.ceil(turnAt - performance.now());
    if (delay > 0) await offClock(() => sleep(delay, undefined, { signal }));
  } while (queue.heldUntil > performance.now());
}

/** Keeps every call to the model back, as a Retry-After asks. */
export function holdCalls(model: Model, seconds: number | undefined): void {
  const queue = queueOf(model);
  queue.heldUntil = Math.max(queue.heldUntil, performance.now() + (seconds ?? 0) * 1000);
}
