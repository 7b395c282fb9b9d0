import type { Suite } from "../suite.ts";
import { EVALUATOR_NAMES, evaluatorOf, isEvaluatorId, modeOf } from "./evaluator-names.ts";
import { scoreTables } from "./score-table.ts";

export const ruleGenerationSuite = {
  title: "rule generation",
  checks: { "rule-generation": { load: async () => (await import("./check.ts")).ruleGeneration } },
  owns: (criterion) => evaluatorOf(criterion) !== undefined,
  modeOf,
  publishedName: (id) => (isEvaluatorId(id) ? EVALUATOR_NAMES[id].name : undefined),
  scoresApart: true,
  counter: async () => (await import("./results.ts")).evaluatorCounter(),
  tables: scoreTables,
} satisfies Suite;
