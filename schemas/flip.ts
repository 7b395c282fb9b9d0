import { z } from "zod";
import { Verdict } from "./grade.ts";
import { CaseId } from "./primitives.ts";

/** A check that decides differently than an earlier version of it did. */
export const MendedCheck = z.object({
  check: z.string(),
  from: z.int().positive(),
  to: z.int().positive(),
  reason: z.string().describe("What was mended between these versions."),
});
export type MendedCheck = z.infer<typeof MendedCheck>;

/** A run whose verdict differs from the one that was last shown. */
export const Flip = z.object({
  case: CaseId,
  variant: z.string(),
  round: z.int().positive(),
  from: Verdict,
  to: Verdict,
  mended: z.array(MendedCheck).optional().describe("If a new version of a check flipped it."),
});
export type Flip = z.infer<typeof Flip>;
