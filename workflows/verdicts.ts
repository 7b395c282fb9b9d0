import type { Judged, JudgeOrder } from "../schemas/pipeline.ts";
import { activities } from "./activities.ts";

/** `groundseal grade`, when verdicts are missing. */
export function verdicts(order: JudgeOrder): Promise<Judged> {
  return activities.judge(order);
}
