import { z } from "zod";
import { CaseId, Count, Hash, Name } from "./primitives.ts";

export const SanityCheck = z.enum([
  "empty-answer",
  "random-answer",
  "constant-answer",
  "no-investigation",
  "match-everything",
  "copied-literals",
  "leak-in-task",
  "leak-in-evidence",
  "no-noise",
  "inverted-variants",
  "denied-key",
  "every-key",
  "near-miss",
  "dumped-table",
  "cited-everything",
  "alert-row-only",
]);
export type SanityCheck = z.infer<typeof SanityCheck>;

/** A way to score without the skill that the dataset is meant to measure. */
export const Weakness = z.object({
  check: SanityCheck,
  case: CaseId.nullable().describe("Null if it is a weakness of the environment as a whole."),
  reason: z.string(),
  cases: z.array(CaseId).optional().describe("Of a loose check, the cases on which it passes."),
});
export type Weakness = z.infer<typeof Weakness>;

/** Two variants on the cases that both have tried. */
export const Matchup = z.object({
  stronger: z.string().describe("According to the plan."),
  weaker: z.string(),
  cases: Count,
  won: Count.describe("The cases on which the stronger one passed more often."),
  lost: Count,
});
export type Matchup = z.infer<typeof Matchup>;

export const Sanity = z.object({
  matchups: z.array(Matchup),
  weaknesses: z.array(Weakness),
  warnings: z
    .array(Weakness)
    .optional()
    .describe("The lazy agents that pass, unless the plan refuses them. They leave the gate met."),
  repeats: z
    .array(z.array(CaseId))
    .optional()
    .describe("Groups of cases that set the same task, if any. They leave the gate met."),
  notChecked: z
    .array(z.object({ check: SanityCheck, reason: z.string() }))
    .optional()
    .describe("The checks that this engine cannot make, if any. They leave the gate met."),
});
export type Sanity = z.infer<typeof Sanity>;

/** What `sanity` prints. */
export const SanityReport = z.object({
  dataset: Name,
  hash: Hash,
  met: z.boolean(),
  environments: z.array(
    z.object({
      name: Name,
      cases: Count,
      ...Sanity.shape,
      warnings: z
        .array(Weakness)
        .optional()
        .describe("Loose checks that the plan does not refuse, if any. They leave the gate met."),
    }),
  ),
});
export type SanityReport = z.infer<typeof SanityReport>;
