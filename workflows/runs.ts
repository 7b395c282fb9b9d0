import { ActivityCancellationType, CancellationScope, workflowInfo } from "@temporalio/workflow";
import type { AgentActivities } from "../activities/agents.ts";
import type { TreeActivities } from "../activities/tree.ts";
import type { RunOrder, RunRequest, SharedQueues } from "../schemas/pipeline.ts";
import type { Hash } from "../schemas/primitives.ts";
import { proxy } from "./activities.ts";
import { handOut } from "./hand-out.ts";

/** The next batches wait in the worker, so it is not idle while one batch ends. */
const LOCAL_BATCHES_AT_ONCE = 4;
/** These wait in the queue, and a worker takes one only when it has room. */
const SHARED_BATCHES_AT_ONCE = 256;

/** `groundseal run`. */
export async function runs(request: RunRequest, queues?: SharedQueues): Promise<void> {
  await fillSlots({ ...request, job: workflowInfo().runId }, queues);
}

/** True once every slot is filled. False if the work was cancelled, or the budget is spent. */
export async function fillSlots(order: RunOrder, queues?: SharedQueues): Promise<boolean> {
  const waiting = await proxy<TreeActivities>(queues).planRuns(order);
  if (waiting.length === 0) return true;
  return handOut(queues, "agents", order, (kit) => runBatches(order, waiting, queues, kit));
}

async function runBatches(
  order: RunOrder,
  waiting: Hash[],
  queues: SharedQueues | undefined,
  kit: Hash | undefined,
): Promise<boolean> {
  const { runBatch } = agentActivities(queues);
  const outer = CancellationScope.current();
  const queued = new CancellationScope();
  const isTakenBack = (): boolean => queued.consideredCancelled;
  // Only a shared queue holds batches that no worker has begun.
  const takeBack = (): void => queues && queued.cancel();
  let isComplete = true;

  async function run(batch: Hash): Promise<boolean> {
    if (isTakenBack()) return false;
    try {
      // An older history may hold a boolean here.
      const outcome: unknown = await runBatch(order, batch, kit);
      if (outcome === "cancelled") takeBack();
      return outcome === "filled" || outcome === true;
    } catch (error) {
      // How a batch that was taken back ends, even by a timeout, must not hide the first failure.
      if (isTakenBack() && !outer.consideredCancelled) return false;
      takeBack();
      throw error;
    }
  }
  async function lane(): Promise<void> {
    for (let batch = waiting.shift(); batch; batch = waiting.shift()) {
      if (!(await run(batch))) isComplete = false;
    }
  }

  const length = queues ? SHARED_BATCHES_AT_ONCE : LOCAL_BATCHES_AT_ONCE;
  // Even after a failure, the other batches are seen to their end: their runs are paid for.
  const lanes = await queued.run(() => Promise.allSettled(Array.from({ length }, lane)));
  for (const ended of lanes) if (ended.status === "rejected") throw ended.reason;
  return isComplete;
}

/** Giving up on a batch too soon wastes nothing: its runs end anyway, and their slots are claimed. */
function agentActivities(queues: SharedQueues | undefined): AgentActivities {
  return proxy<AgentActivities>(queues, {
    heartbeatTimeout: "5 seconds",
    taskQueue: queues?.agents,
    cancellationType: queues && ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
  });
}
