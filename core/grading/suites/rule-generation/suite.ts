import type { Suite, SuiteTable } from "../suite.ts";
import { EVALUATOR_NAMES, evaluatorOf, isEvaluatorId, modeOf } from "./evaluator-names.ts";
import type { Report } from "../../../../schemas/report.ts";
import type { EvaluatorScore } from "../../../../schemas/rule-generation.ts";
import { withCommas } from "../../../base/values.ts";

const EXPLANATION =
  "Each evaluator's mean, from 0 to 1, leaves out the runs to which it does not apply (N/A), and those skipped because the agent found no index.";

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

function scoreTables({ evaluators = [], variants }: Report): SuiteTable[] {
  if (evaluators.length === 0 || variants.length === 0) return [];
  const rows = evaluators.map(({ name, group, variants: scores }) => ({
    group,
    cells: [
      name,
      // A figure from part of the runs would mislead.
      ...scores.map((score, at) => (variants[at]?.complete ? cellOf(score) : "incomplete")),
    ],
  }));
  const columns = ["Evaluator", ...variants.map(({ name }) => name)];
  return [{ title: "Evaluators", explanation: EXPLANATION, columns, rows }];
}

function cellOf({ mean, notApplicable, skipped, unsettled }: EvaluatorScore): string {
  const counts = Object.entries({ "N/A": notApplicable, skipped, unsettled })
    .filter(([, count]) => count > 0)
    .map(([label, count]) => `${withCommas(count)} ${label}`);
  const figure = mean?.toFixed(3) ?? "-";
  return counts.length === 0 ? figure : `${figure} (${counts.join(", ")})`;
}
