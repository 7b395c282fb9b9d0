import { CancellationScope, workflowInfo } from "@temporalio/workflow";
import type { RunOrder, RunRequest, SharedQueues } from "../schemas/pipeline.ts";
import type { Hash } from "../schemas/primitives.ts";
import { activities, agentActivities } from "./activities.ts";
import { handOut } from "./hand-out.ts";

/** The next batches wait in the worker, so no seat is idle while one batch ends. */
const BATCHES_AT_ONCE = 4;
/** These wait in the queue, and a worker takes one only when it has room. */
const SHARES_AT_ONCE = 256;

/** `groundseal run`. */
export async function runs(request: RunRequest, queues?: SharedQueues): Promise<void> {
  await fillSlots({ ...request, job: workflowInfo().runId }, queues);
}

/** True once every slot is filled. False if the work was cancelled, or the budget is spent. */
export function fillSlots(order: RunOrder, queues?: SharedQueues): Promise<boolean> {
  return queues ? fillOnAllWorkers(order, queues) : fillInCheckout(order);
}

async function fillInCheckout(order: RunOrder): Promise<boolean> {
  const { runBatch } = agentActivities();
  const batches = await activities.planRuns(order);
  return inLanes(batches, BATCHES_AT_ONCE, (batch) => runBatch(order, batch));
}

async function fillOnAllWorkers(order: RunOrder, queues: SharedQueues): Promise<boolean> {
  const { runShare } = agentActivities(queues);
  const batches = await activities.planShares(order);
  if (batches.length === 0) return true;

  return handOut("agents", order, (kit) => {
    const outer = CancellationScope.current();
    // After a failure or a cancellation, the batches in the queue are taken back.
    const queued = new CancellationScope();
    const isTakenBack = (): boolean => queued.consideredCancelled;
    async function run(batch: Hash): Promise<boolean> {
      if (isTakenBack()) return false;
      try {
        const outcome = await runShare(order, batch, kit);
        if (outcome === "cancelled") queued.cancel();
        return outcome === "filled";
      } catch (error) {
        // How a batch that was taken back ends, even by a timeout, must not hide the first failure.
        if (isTakenBack() && !outer.consideredCancelled) return false;
        queued.cancel();
        throw error;
      }
    }
    return queued.run(() => inLanes(batches, SHARES_AT_ONCE, run));
  });
}

/** True if every batch was filled. */
async function inLanes(
  waiting: Hash[],
  count: number,
  run: (batch: Hash) => Promise<boolean>,
): Promise<boolean> {
  let isComplete = true;
  async function takeBatches(): Promise<void> {
    for (let batch = waiting.shift(); batch; batch = waiting.shift()) {
      if (!(await run(batch))) isComplete = false;
    }
  }
  // Even after a failure, the other batches are seen to their end: their runs are paid for.
  const lanes = await Promise.allSettled(Array.from({ length: count }, takeBatches));
  for (const lane of lanes) if (lane.status === "rejected") throw lane.reason;
  return isComplete;
}
