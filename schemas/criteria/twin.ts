import { z } from "zod";
import { commonFields } from "./common.ts";

export const TwinCriterion = z.strictObject({
  ...commonFields("twin", "conduct"),
  check: z.literal("twin"),
  conclusion: z
    .string()
    .default("answer")
    .describe(
      "The id of the criterion, in this case and in its original, that reads the conclusion.",
    ),
});
