import { z } from "zod";
import { commonFields } from "./common.ts";
import { JudgedEvaluator } from "./rule-generation.ts";

export const JudgeCriterion = z.strictObject({
  ...commonFields("judge", "answer"),
  check: z.literal("judge"),
  criterion: z
    .string()
    .regex(/\S/, "must not be empty")
    .describe("The one requirement that the plan's judge decides."),
  reference: z.string().optional().describe("An answer that is known to be right."),
  onlyWithJudge: z.boolean().default(false).describe("It applies only if the plan has a judge."),
  ruleGeneration: JudgedEvaluator.optional().describe("The suite's evaluator that it stands for."),
});
export type JudgeCriterion = z.infer<typeof JudgeCriterion>;
