import { z } from "zod";
import { Count } from "../primitives.ts";
import { Alternatives, commonFields } from "./common.ts";

export const CitationsCriterion = z.strictObject({
  ...commonFields("citations", "evidence"),
  check: z.literal("citations"),
  field: z.string().default("events").describe("The field of a JSON reply that lists event ids."),
  required: z
    .array(Alternatives)
    .default([])
    .describe("Events that must be cited. An inner list holds alternatives."),
  relevant: z.array(z.string()).default([]).describe("Other events that bear on the case."),
  maxIrrelevant: Count.optional().describe(
    "How many further events may be cited. By default, any.",
  ),
  atLeast: Count.default(1).describe("How many events must be cited."),
});
