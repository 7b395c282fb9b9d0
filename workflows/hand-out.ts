import { CancellationScope } from "@temporalio/workflow";
import type { GradingActivities } from "../activities/grading.ts";
import type { KitOrder, SharedQueues } from "../schemas/pipeline.ts";
import type { Hash } from "../schemas/primitives.ts";
import { activities, proxy, watchQueue } from "./activities.ts";

/**
 * Work that any worker can do. On a shared queue it gets a kit, which holds the files that it reads,
 * and is called off if no worker serves the queue. Otherwise it is done in the checkout.
 */
export async function handOut<Result>(
  queues: SharedQueues | undefined,
  queue: keyof SharedQueues,
  order: KitOrder,
  work: (kit?: Hash) => Promise<Result>,
): Promise<Result> {
  if (!queues) return work();
  const kit = await activities.packKit(order);
  const scope = new CancellationScope();
  try {
    return await scope.run(() => Promise.race([work(kit), watchQueue(queue)]));
  } finally {
    scope.cancel();
  }
}

export type GradingStep<Result> = (graders: GradingActivities, kit?: Hash) => Promise<Result>;

export function withGraders<Result>(
  queues: SharedQueues | undefined,
  order: KitOrder,
  step: GradingStep<Result>,
): Promise<Result> {
  const graders = proxy<GradingActivities>(queues, { taskQueue: queues?.grading });
  return handOut(queues, "grading", order, (kit) => step(graders, kit));
}
