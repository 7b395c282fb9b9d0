import type { EnvironmentRef } from "../schemas/pipeline.ts";
import { activities } from "./activities.ts";

/** Turns an environment's briefs into cases in the work tree. Its parent takes the new snapshot. */
export async function draft(ref: EnvironmentRef): Promise<void> {
  if (await activities.validateDraft(ref)) await activities.draftCases(ref);
}
