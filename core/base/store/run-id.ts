// A run is named by its content, so the store can tell when one was changed.
import type { Hash } from "../../../schemas/primitives.ts";
import type { Run } from "../../../schemas/run.ts";
import { contentKey } from "../system/hash.ts";

/** The id of a run that has no account. */
export function contentId(run: Omit<Run, "id" | "output" | "outputHash">, outputHash: Hash): Hash {
  // Fields are spelled out: on Node 20, spreading them takes longer than the hash.
  const { caseId, costUsd, outcome, round, seconds, taskHash, variantHash } = run;
  const named = { caseId, costUsd, outcome, outputHash, round, seconds, taskHash, variantHash };
  return contentKey("run", named);
}

/** The id of a run with an account. Its claim is part of it, so that two faults alike stay two. */
export function attemptId(content: Hash, claim: string, transcript: Hash): Hash {
  return contentKey("run", { content, claim, transcript });
}
