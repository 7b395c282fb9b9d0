import type { Grade, Verdict } from "../../../schemas/grade.ts";

/** Doubt is never a pass: at least one criterion must apply, and all that apply must pass. */
export function verdictOf(grades: readonly Grade[]): Verdict {
  if (grades.some(({ outcome }) => outcome === "fail")) return "failed";
  if (grades.some(({ outcome }) => outcome === "unsettled")) return "unsettled";
  return grades.some(({ outcome }) => outcome === "pass") ? "passed" : "skipped";
}
