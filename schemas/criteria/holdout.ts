import { z } from "zod";
import { commonFields } from "./common.ts";

export const HoldoutCriterion = z.strictObject({
  ...commonFields("holdout", "answer"),
  check: z.literal("holdout"),
  rule: z.string().min(1).describe("The id of the feed's rule that is held out."),
  language: z
    .string()
    .min(1)
    .optional()
    .describe("Of the answer. By default SQL or Sigma; any other needs imported hits."),
  ofExpert: z
    .strictObject({
      score: z.number().min(0).default(0.8),
      truePositives: z.number().min(0).max(1).default(0.5),
      mutations: z.number().min(0).max(1).default(0.5),
    })
    .prefault({})
    .describe("To pass: the least share of the expert's score, and of what that rule catches."),
});
export type HoldoutCriterion = z.infer<typeof HoldoutCriterion>;
