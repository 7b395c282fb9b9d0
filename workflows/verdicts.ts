import type { Judged, JudgeOrder, SharedQueues } from "../schemas/pipeline.ts";
import { withGraders } from "./hand-out.ts";

/** `groundseal grade`, when verdicts are missing. */
export function verdicts(order: JudgeOrder, queues?: SharedQueues): Promise<Judged> {
  return withGraders(queues, order, (graders, kit) => graders.judge(order, kit));
}
