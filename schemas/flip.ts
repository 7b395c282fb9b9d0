import { z } from "zod";
import { Verdict } from "./grade.ts";
import { CaseId } from "./primitives.ts";

/** A run whose verdict differs from the one that was last shown. */
export const Flip = z.object({
  case: CaseId,
  variant: z.string(),
  round: z.int().positive(),
  from: Verdict,
  to: Verdict,
});
export type Flip = z.infer<typeof Flip>;
