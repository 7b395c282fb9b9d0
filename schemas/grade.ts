import { z } from "zod";

export const GradeOutcome = z.enum(["pass", "fail", "unsettled", "not-applicable"]);
export type GradeOutcome = z.infer<typeof GradeOutcome>;

export const Grade = z.object({
  outcome: GradeOutcome,
  answer: z
    .string()
    .optional()
    .describe(
      "What the check read from the reply, in a short normal form: equal answers are equal strings.",
    ),
  unparsed: z.literal(true).optional().describe("The reply held no answer. Always a fail."),
  abstained: z.literal(true).optional().describe("The reply said “I don't know”. Always a fail."),
  pending: z.literal(true).optional().describe("Unsettled until something arrives. Never stored."),
  unjudged: z
    .literal(true)
    .optional()
    .describe("Unsettled because the judge gave no verdict, which says nothing of the run."),
  gap: z.literal(true).optional().describe("The environment could not run the reply's rule."),
  lacks: z.string().optional().describe("With `gap`: the operator or function."),
  translator: z
    .int()
    .optional()
    .describe("With `gap`: the version of the translator that lacked it."),
  reason: z.string().optional(),
  quotes: z.array(z.string()).optional().describe("What a judge's verdict rests on."),
  metrics: z.record(z.string(), z.number()).optional(),
  events: z
    .record(z.enum(["missed", "wronglyHit", "unknown", "missedVariations"]), z.array(z.string()))
    .optional()
    .describe("For a detection, the first few of each: events by id, and variations by file."),
});
export type Grade = z.infer<typeof Grade>;

export const Verdict = z.enum(["passed", "failed", "unsettled", "skipped"]);
export type Verdict = z.infer<typeof Verdict>;
