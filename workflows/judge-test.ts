import type { JudgeTestOrder } from "../schemas/judge-test.ts";
import { activities } from "./activities.ts";

/** `groundseal judge test`. Each reply is stored as it comes, so a retried batch asks only the rest. */
export async function judgeTest(order: JudgeTestOrder): Promise<void> {
  for (const batch of order.batches) await activities.askExamples(order, batch);
}
