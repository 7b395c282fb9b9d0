import { z } from "zod";
import { Assignment } from "./assignment.ts";
import { Grade, Verdict } from "./grade.ts";
import { CaseId, Count, Hash, Name } from "./primitives.ts";
import { RunAccount, RunContent, Variant } from "./run.ts";
import { Elsewhere } from "./serving.ts";
import { Spend } from "./standing.ts";
import { Departure } from "./verification.ts";

/** What `run` prints. Started, reused and missing add up to the runs that were asked for. */
export const RunsMade = z.object({
  dataset: Name,
  hash: Hash,
  provisional: z.boolean(),
  departure: Departure.optional().describe("If the files differ from a pin."),
  variants: z.array(Variant.omit({ parts: true })),
  rounds: z.int().positive(),
  started: Count.describe("New runs that count."),
  reused: Count.describe("Runs that the store already had."),
  faults: Count.describe("Harness faults on the way. They are kept, and count for nobody."),
  missing: Count,
  elsewhere: z.array(Elsewhere).optional().describe("If anything came from another server."),
  paused: z.literal("budget").nullable(),
  cost: Spend.omit({ budgetUsd: true }).describe("Of this command's runs and faults."),
  spend: Spend,
});
export type RunsMade = z.infer<typeof RunsMade>;

/** What `try` prints. */
export const Trial = z.object({
  dataset: Name,
  case: CaseId,
  variant: Variant,
  assignment: Assignment.omit({ gateway: true }).optional(),
  ...RunContent.shape,
  ...RunAccount.omit({ version: true, claim: true }).shape,
  grades: z.array(Grade.extend({ criterion: z.string() })),
  verdict: Verdict.nullable().describe("Null after a harness fault."),
});
export type Trial = z.infer<typeof Trial>;

/** The runs that approving a plan sets off. */
export const Estimate = z.object({
  variants: z.array(
    Variant.omit({ parts: true }).extend({
      runs: Count.describe("Those still to be made."),
      usd: z.number().nullable().describe("Null if unknown, which is not zero."),
      basis: z.string().describe("What the figure rests on."),
    }),
  ),
  runs: Count,
  usd: z.number().nullable().describe("Null if any variant's is unknown."),
  spend: Spend,
});
export type Estimate = z.infer<typeof Estimate>;

export const Cancelled = z.object({ dataset: Name, cancelled: z.literal(true) });
export type Cancelled = z.infer<typeof Cancelled>;
