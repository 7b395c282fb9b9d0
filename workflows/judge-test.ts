import type { JudgeTestOrder } from "../schemas/judge-test.ts";
import type { SharedQueues } from "../schemas/pipeline.ts";
import { withGraders } from "./hand-out.ts";

/** `groundseal judge test`. Each reply is stored as it comes, so a retried batch asks only the rest. */
export function judgeTest(order: JudgeTestOrder, queues?: SharedQueues): Promise<void> {
  return withGraders(queues, { judge: order.judge }, async (graders, kit) => {
    for (const batch of order.batches) await graders.askExamples(order, batch, kit);
  });
}
