import type { RunFilter, RunVerdict } from "../../../schemas/console/runs.ts";
import { allCases } from "../../dataset/dataset.ts";
import { SPLIT_VALUES } from "../splits.ts";
import type { Survey, SurveyedRun } from "./survey.ts";

export interface FoundRuns {
  runs: SurveyedRun[];
  /** Under every filter but the verdict. */
  verdicts: Record<RunVerdict, number>;
}

export function findRuns(survey: Survey, filter: RunFilter): FoundRuns {
  const { environment, variant, verdict } = filter;
  const runs: SurveyedRun[] = [];
  const verdicts = { passed: 0, failed: 0, unsettled: 0, skipped: 0, fault: 0, uncounted: 0 };
  for (const id of matchingCases(survey, filter)) {
    for (const run of survey.runsByCase.get(id) ?? []) {
      if (environment && run.environment !== environment) continue;
      if (variant && run.variant !== variant) continue;
      verdicts[run.verdict] += 1;
      if (!verdict || run.verdict === verdict) runs.push(run);
    }
  }
  return { runs, verdicts };
}

/** Browsing never names a held-back case. Whoever audits one already has its id. */
function matchingCases(
  { dataset, runsByCase, heldBack }: Survey,
  { case: text = "", by, value = "" }: RunFilter,
): string[] {
  const isWhole = runsByCase.has(text);
  const part = text.trim().toLowerCase();
  const matches = (id: string): boolean =>
    isWhole ? id === text : !heldBack.has(id) && id.toLowerCase().includes(part);
  return allCases(dataset)
    .filter((placed) => matches(placed.caseId) && (!by || SPLIT_VALUES[by](placed).includes(value)))
    .map(({ caseId }) => caseId);
}
