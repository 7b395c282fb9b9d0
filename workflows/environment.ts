import type { CouncilTerms, EnvironmentRef, JudgeTerms, RunOrder } from "../schemas/pipeline.ts";
import type { Hash } from "../schemas/primitives.ts";
import { activities } from "./activities.ts";
import { fillSlots } from "./runs.ts";

/**
 * Carries one environment to its checkpoint, and returns its grading. There is none if its draft is
 * not valid, or its runs or its judging were stopped.
 */
export async function environment(
  ref: EnvironmentRef,
  order?: RunOrder,
  judging?: JudgeTerms,
  council?: CouncilTerms,
): Promise<Hash | null> {
  if (!(await activities.validateDraft(ref))) return null;
  if (order && !(await fillSlots(order))) return null;
  if (judging && !(await activities.judge({ ...ref, ...judging })).isComplete) return null;
  const grading = await activities.grade(ref);
  await activities.audit(ref);
  if (council) await activities.convene(ref, council);
  return grading;
}
