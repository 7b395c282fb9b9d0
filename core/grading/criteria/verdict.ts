import type { Grade, Verdict } from "../../../schemas/grade.ts";

/** Doubt is never a pass: at least one criterion must apply, and all that apply must pass. */
export function verdictOf(grades: readonly Grade[]): Verdict {
  if (grades.some(({ outcome }) => outcome === "fail")) return "failed";
  if (grades.some(({ outcome }) => outcome === "unsettled")) return "unsettled";
  return grades.some(({ outcome }) => outcome === "pass") ? "passed" : "skipped";
}

/** Whether a run is part of a pass rate. One that hangs on a missing verdict counts for nobody. */
export function isScored({
  verdict,
  grades,
}: {
  verdict: Verdict;
  grades: readonly Grade[];
}): boolean {
  return verdict === "unsettled" ? !lacksVerdict(grades) : verdict !== "skipped";
}

export function lacksVerdict(grades: readonly Grade[]): boolean {
  return grades.some(({ unjudged }) => unjudged);
}
