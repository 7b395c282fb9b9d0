import { z } from "zod";
import { Count, Hash } from "./primitives.ts";

export const CodeEvaluatorId = z.enum([
  "query-syntax-validity",
  "rule-type-language",
  "severity-validity",
  "risk-score-validity",
  "interval-format",
  "lookback-gap",
  "field-coverage",
  "mitre-accuracy",
  "severity-match",
  "risk-score-match",
  "rejection",
]);
export type CodeEvaluatorId = z.infer<typeof CodeEvaluatorId>;

export const JudgedEvaluatorId = z.enum([
  "esql-functional-equivalence",
  "rule-name",
  "rule-description",
]);
export type JudgedEvaluatorId = z.infer<typeof JudgedEvaluatorId>;

export const EvaluatorId = z.enum([...CodeEvaluatorId.options, ...JudgedEvaluatorId.options]);
export type EvaluatorId = z.infer<typeof EvaluatorId>;

export const EvaluatorGroup = z.enum([
  "structure",
  "coverage",
  "reference match",
  "equivalence",
  "rejection",
]);
export type EvaluatorGroup = z.infer<typeof EvaluatorGroup>;

const Mean = z.number().min(0).max(1);

export const EvaluatorScore = z.object({
  name: z.string(),
  hash: Hash,
  mean: Mean.nullable().describe("Per case, then averaged. Null if it applied to no run."),
  precision: Mean.optional(),
  recall: Mean.optional(),
  scored: Count.describe("The runs behind the mean."),
  unsettled: Count.describe("Scored runs that a judge has not decided. They count as 0."),
  notApplicable: Count.describe("Runs to which it does not apply, other than the skipped."),
  skipped: Count.describe("Runs to which it would apply, had the agent not missed an index."),
});
export type EvaluatorScore = z.infer<typeof EvaluatorScore>;

export const EvaluatorResult = z.object({
  id: EvaluatorId,
  name: z.string(),
  group: EvaluatorGroup,
  variants: z.array(EvaluatorScore).describe("In the report's order."),
});
export type EvaluatorResult = z.infer<typeof EvaluatorResult>;
