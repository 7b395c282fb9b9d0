import type { EnvironmentRef } from "../schemas/pipeline.ts";
import type { Hash } from "../schemas/primitives.ts";
import { activities } from "./activities.ts";

/** Carries one environment to its checkpoint. Returns its grading, unless its draft is not valid. */
export async function environment(ref: EnvironmentRef): Promise<Hash | null> {
  if (!(await activities.validateDraft(ref))) return null;
  const grading = await activities.grade(ref);
  await activities.audit(ref);
  return grading;
}
