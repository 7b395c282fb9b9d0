import type { Case } from "../../../schemas/case.ts";
import type { CostlyFailure } from "../../../schemas/report.ts";
import type { Variant } from "../../../schemas/run.ts";
import type { GradedCase, GradedRun } from "../../grading/grades/grade-cases.ts";
import { unique } from "../../base/system/collections.ts";

/** Why this run's failure is costly. Empty if it did not fail, or failed on nothing so marked. */
export function costlyReasons(
  { costly, truth }: Case,
  { verdict, grades }: Pick<GradedRun, "verdict" | "grades">,
): string[] {
  if (verdict !== "failed") return [];
  const failed = truth.criteria.filter((_, at) => grades[at]?.outcome === "fail");
  return [costly, ...failed.map((criterion) => criterion.costly)].filter(
    (reason) => reason !== undefined,
  );
}

export function costlyFailuresOf(
  { placed: { caseId, environment, content }, runs }: GradedCase,
  variants: readonly Variant[],
): CostlyFailure[] {
  if ([content, ...content.truth.criteria].every(({ costly }) => costly === undefined)) return [];
  return variants.flatMap(({ name, hash }) => {
    const own = runs.filter(({ variantHash }) => variantHash === hash);
    const failures = own.map((run) => costlyReasons(content, run)).filter((why) => why.length > 0);
    if (failures.length === 0) return [];
    return {
      case: caseId,
      environment,
      variant: name,
      variantHash: hash,
      reasons: unique(failures.flat()),
      failures: failures.length,
      runs: own.length,
    };
  });
}
