import type { CaseResult } from "../../../core/results/scores/case-result.ts";
import { scoresOf } from "../../../core/results/scores/columns.ts";

/** One variant's scores, gathered as a report does. A case without a unit stands alone. */
export function asScores(list: readonly { passed: number; scored: number; unit?: string }[]) {
  const cases = list.map(({ passed, scored, unit }, at): CaseResult => {
    const byVariant = new Map([["v", { passed, scored, costlyFailures: 0 }]]);
    const id = `case ${at}`;
    return {
      case: id,
      unit: unit ?? id,
      environment: "main",
      isHeldBack: false,
      isSaturated: false,
      byVariant,
    };
  });
  return scoresOf(cases, "v");
}
