import type { EnvironmentRef, RunOrder } from "../schemas/pipeline.ts";
import type { Hash } from "../schemas/primitives.ts";
import { activities } from "./activities.ts";
import { fillSlots } from "./runs.ts";

/**
 * Carries one environment to its checkpoint, and returns its grading. There is none if its draft is
 * not valid, or its runs were stopped.
 */
export async function environment(ref: EnvironmentRef, order?: RunOrder): Promise<Hash | null> {
  if (!(await activities.validateDraft(ref))) return null;
  if (order && !(await fillSlots(order))) return null;
  const grading = await activities.grade(ref);
  await activities.audit(ref);
  return grading;
}
