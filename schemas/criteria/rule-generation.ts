import { z } from "zod";
import { CodeEvaluatorId, JudgedEvaluatorId } from "../rule-generation.ts";
import { SuiteMode } from "../suite.ts";
import { commonFields } from "./common.ts";

/** What decides whether an evaluator applies to a run. */
const Circumstances = z.strictObject({
  mode: SuiteMode.default("default").describe("`published` copies the original's quirks."),
  negative: z.boolean().default(false).describe("The data cannot support the request."),
  index: z
    .enum(["present", "absent"])
    .optional()
    .describe("Whether the environment has an index that the request names, if that is known."),
});
export type Circumstances = z.infer<typeof Circumstances>;

export const RuleGenerationCriterion = z.strictObject({
  ...commonFields("rule-generation", "answer"),
  check: z.literal("rule-generation"),
  evaluator: CodeEvaluatorId,
  ...Circumstances.shape,
  threshold: z.number().gt(0).max(1).default(1).describe("The lowest score that passes."),
  severity: z.string().optional().describe("The reference's, for `severity-match`."),
  riskScore: z.number().optional().describe("The reference's, for `risk-score-match`."),
  techniques: z.array(z.string()).optional().describe("The reference's, for `mitre-accuracy`."),
});
export type RuleGenerationCriterion = z.infer<typeof RuleGenerationCriterion>;

export const JudgedEvaluator = Circumstances.extend({ evaluator: JudgedEvaluatorId });
export type JudgedEvaluator = z.infer<typeof JudgedEvaluator>;
