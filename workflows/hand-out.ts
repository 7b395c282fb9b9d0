import { CancellationScope } from "@temporalio/workflow";
import type { GradingActivities } from "../activities/grading.ts";
import type { KitOrder, SharedQueues } from "../schemas/pipeline.ts";
import type { Hash } from "../schemas/primitives.ts";
import { activities, gradingActivities } from "./activities.ts";

/** Packs a kit for `work` on a shared queue. If no worker serves that, the work is called off. */
export async function handOut<Result>(
  queue: keyof SharedQueues,
  order: KitOrder,
  work: (kit: Hash) => Promise<Result>,
): Promise<Result> {
  const kit = await activities.packKit(order);
  const scope = new CancellationScope();
  try {
    return await scope.run(() => Promise.race([work(kit), activities.watchQueue(queue)]));
  } finally {
    scope.cancel();
  }
}

/** A step of grading: by any worker if there are shared queues, and otherwise in the checkout. */
export function withGraders<Result>(
  queues: SharedQueues | undefined,
  order: KitOrder,
  work: (graders: GradingActivities, kit?: Hash) => Promise<Result>,
): Promise<Result> {
  const graders = gradingActivities(queues);
  return queues ? handOut("grading", order, (kit) => work(graders, kit)) : work(graders);
}
