import type { Report } from "../../../../schemas/report.ts";
import type { EvaluatorGroup, EvaluatorScore } from "../../../../schemas/rule-generation.ts";
import { groupBy } from "../../../base/system/collections.ts";
import { withCommas } from "../../../base/system/plural.ts";

export const SCORE_LEGEND =
  "Each evaluator's mean, from 0 to 1, leaves out the runs to which it does not apply (N/A), and those skipped because the agent found no index.";

export interface ScoreGroup {
  group: EvaluatorGroup;
  /** An evaluator's name, and then a cell for each of the report's variants. */
  rows: string[][];
}

/** The evaluators as the terminal and the page both show them. */
export function scoreTable({ evaluators = [], variants }: Report): ScoreGroup[] {
  if (variants.length === 0) return [];
  return [...groupBy(evaluators, ({ group }) => group)].map(([group, members]) => ({
    group,
    rows: members.map(({ name, variants: scores }) => [
      name,
      // A figure from part of the runs would mislead.
      ...scores.map((score, at) => (variants[at]?.complete ? cellOf(score) : "incomplete")),
    ]),
  }));
}

function cellOf({ mean, notApplicable, skipped, unsettled }: EvaluatorScore): string {
  const counts = Object.entries({ "N/A": notApplicable, skipped, unsettled })
    .filter(([, count]) => count > 0)
    .map(([label, count]) => `${withCommas(count)} ${label}`);
  const figure = mean?.toFixed(3) ?? "-";
  return counts.length === 0 ? figure : `${figure} (${counts.join(", ")})`;
}
