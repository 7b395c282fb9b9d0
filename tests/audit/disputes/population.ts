import { groupAnswers } from "../../../core/audit/disputes/answer-groups.ts";
import { coverageOf } from "../../../core/audit/disputes/coverage.ts";
import { reviewingPopulation } from "../../../core/audit/disputes/findings.ts";
import { atOnce } from "../../../core/base/system.ts";
import { Case } from "../../../schemas/case.ts";
import type { Grade } from "../../../schemas/grade.ts";
import { Gates } from "../../../schemas/plan.ts";

export interface Sketch {
  id: string;
  type?: string;
  defectClasses?: string[];
  criterion: object;
  runs: { variant: string; family?: string; grade: Grade; bytes?: number }[];
}

/** Reviews graded runs with no workspace. By default a family is a name without its digits. */
export function review(sketches: Sketch[], defectClasses: Record<string, string> = {}) {
  const cases = sketches.map(({ criterion, runs, ...rest }) => ({
    caseId: rest.id,
    environment: "main",
    taskHash: rest.id,
    content: Case.parse({ ...rest, task: { input: rest.id }, truth: { criteria: [criterion] } }),
    runs: runs.map(({ variant, family = variant.replace(/\d+/, ""), grade, bytes = 100 }) => ({
      id: variant,
      state: undefined,
      variant,
      family,
      grades: [grade],
      replyBytes: bytes,
    })),
  }));
  const answers = cases.map(({ content, runs }) => groupAnswers(content.truth.criteria, runs));
  const coverage = coverageOf(cases.map(({ runs }) => runs));
  const plan = { defectClasses, gates: Gates.parse({}) };
  return atOnce(reviewingPopulation(cases as never, { answers, coverage }, plan));
}
