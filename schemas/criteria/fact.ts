import { z } from "zod";
import { Alternatives, commonFields } from "./common.ts";

export const Absence = z.strictObject({
  of: z
    .array(Alternatives)
    .min(1)
    .describe("What the evidence lacks. A query that would have found it shows that."),
  among: z
    .array(Alternatives)
    .min(1)
    .optional()
    .describe(
      "What is there, or what borders a gap. One whole result with all of it shows it too.",
    ),
  event: z
    .record(z.string(), z.string().regex(/\S/, "must not be blank"))
    .optional()
    .describe("What the missing event would hold, by field. A nested field is dotted."),
  table: z.string().optional().describe("The table that the missing event would be in."),
});
export type Absence = z.infer<typeof Absence>;

export const FactCriterion = z.strictObject({
  ...commonFields("fact", "investigation"),
  check: z.literal("fact"),
  values: z
    .array(Alternatives)
    .default([])
    .describe("Each must occur in the run's tool results. An inner list holds alternatives."),
  together: z.boolean().default(false).describe("The values must come from one event."),
  absent: Absence.optional().describe("Something that the run must show to be missing."),
  stated: z.boolean().default(false).describe("The reply must state the values too."),
  field: z.string().optional().describe("The field of a JSON reply that must state them."),
  maxLength: z
    .int()
    .positive()
    .optional()
    .describe("The most characters of the text that states them, so that a pasted table does not."),
});
