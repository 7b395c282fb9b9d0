import { workflowInfo } from "@temporalio/workflow";
import type { RunOrder, RunRequest } from "../schemas/pipeline.ts";
import { activities, batchActivities } from "./activities.ts";

/** The next batches wait in the worker, so no seat is idle while one batch ends. */
const BATCHES_AT_ONCE = 4;

/** `groundseal run`. */
export async function runs(request: RunRequest): Promise<void> {
  await fillSlots({ ...request, job: workflowInfo().runId });
}

/** True once every slot is filled. False if the work was cancelled, or the budget is spent. */
export async function fillSlots(order: RunOrder): Promise<boolean> {
  const waiting = await activities.planRuns(order);
  let isComplete = true;

  async function takeBatches(): Promise<void> {
    for (let batch = waiting.shift(); batch; batch = waiting.shift()) {
      if (!(await batchActivities.runBatch(order, batch))) isComplete = false;
    }
  }
  // Even after a failure, the other batches are seen to their end: their runs are paid for.
  const lanes = await Promise.allSettled(Array.from({ length: BATCHES_AT_ONCE }, takeBatches));
  for (const lane of lanes) if (lane.status === "rejected") throw lane.reason;
  return isComplete;
}
