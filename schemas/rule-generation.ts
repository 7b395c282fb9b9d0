import { z } from "zod";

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
