import { z } from "zod";
import { Verdict } from "./grade.ts";
import { CaseId, Count, Hash } from "./primitives.ts";

/** A run whose verdict differs from the one that was last shown. */
export const Flip = z.object({
  case: CaseId,
  variant: z.string(),
  round: z.int().positive(),
  from: Verdict,
  to: Verdict,
});
export type Flip = z.infer<typeof Flip>;

export const Grading = z.object({
  hash: Hash,
  provisional: z.boolean(),
  runs: Count.describe("Counted runs of the cases' present tasks."),
  graded: Count.describe("Runs for which at least one grade was computed."),
  reused: Count.describe("Runs whose grades all came from the store."),
  judgeCalls: Count,
  stale: Count.describe("Runs of a task that has changed since. They count for nothing."),
  flips: z.array(Flip),
});
export type Grading = z.infer<typeof Grading>;
