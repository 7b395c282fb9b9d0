import type {
  CouncilTerms,
  EnvironmentRef,
  JudgeTerms,
  RunOrder,
  SharedQueues,
} from "../schemas/pipeline.ts";
import type { Hash } from "../schemas/primitives.ts";
import { activities } from "./activities.ts";
import { withGraders, type GradingStep } from "./hand-out.ts";
import { fillSlots } from "./runs.ts";
import { verdicts } from "./verdicts.ts";

/**
 * Carries one environment to its checkpoint, and returns its grading. There is none if its draft is
 * not valid, or its runs or its judging were stopped.
 */
export async function environment(
  ref: EnvironmentRef,
  order?: RunOrder,
  judging?: JudgeTerms,
  council?: CouncilTerms,
  queues?: SharedQueues,
): Promise<Hash | null> {
  async function audit(step: GradingStep<Hash | null>): Promise<void> {
    const made = await withGraders(queues, { ...ref, auditsOf: ref.environment }, step);
    if (made) await activities.fileAudit(ref, made);
  }

  if (!(await activities.validateDraft(ref))) return null;
  if (order && !(await fillSlots(order, queues))) return null;
  if (judging && !(await verdicts({ ...ref, ...judging }, queues)).isComplete) return null;
  const grading = await withGraders(queues, ref, (graders, kit) => graders.grade(ref, kit));
  await audit((graders, kit) => graders.audit(ref, kit));
  if (council) await audit((graders, kit) => graders.convene(ref, council, kit));
  return grading;
}
