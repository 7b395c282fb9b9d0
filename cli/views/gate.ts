import type { GateResult, Side } from "../../schemas/comparison.ts";
import { indent, lines, oneLine, paragraphs, percent } from "../layout.ts";
import { showDifferences, showSides, showWarnings } from "./comparison.ts";
import { showBasis } from "./pin.ts";

const OUTCOMES: Record<GateResult["outcome"], string> = {
  passed: "PASSED",
  failed: "FAILED",
  inconclusive: "INCONCLUSIVE, so not passed",
};

export function showGate(result: GateResult): string {
  const { outcome, reasons, candidate, baseline, comparison, floors, unattended } = result;
  const sides: [string, Side][] = baseline ? [["Baseline", baseline]] : [];
  return paragraphs(
    showBasis(result),
    lines(
      `${OUTCOMES[outcome]}: ${oneLine(candidate.name)}${baseline ? ` against ${oneLine(baseline.name)}` : ""}`,
      ...reasons.map((reason) => indent(`${reason.outcome}: ${oneLine(reason.message, 1000)}`)),
      outcome === "inconclusive" &&
        "More cases may settle it. --margin names a fall that you can accept.",
    ),
    showSides([...sides, ["Candidate", candidate]]),
    comparison !== null && comparison.cases > 0 && showDifferences(comparison),
    lines(
      ...floors.map(
        ({ k, rate, observed }) =>
          `pass^${k} is ${observed === null ? "unknown" : percent(observed)}, and its floor is ${percent(rate)}.`,
      ),
      unattended.ready
        ? "Ready to work unattended, in environments like these."
        : `Unattended work would still take: ${unattended.lacks.join("; ")}.`,
    ),
    showWarnings(result.warnings),
  );
}
