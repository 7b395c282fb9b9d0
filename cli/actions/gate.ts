import { gate, type GateOptions } from "../../core/results/reports.ts";
import type { Floor, GateResult, Side } from "../../schemas/comparison.ts";
import { indent, lines, oneLine, paragraphs, percent } from "../layout.ts";
import { showDifferences, showSides, showWarnings } from "../views/comparison.ts";
import { gradingProgress } from "../views/grading.ts";
import { showBasis } from "../views/pin.ts";
import { workspaceAction } from "../workspace-action.ts";

const OUTCOMES: Record<GateResult["outcome"], string> = {
  passed: "PASSED",
  failed: "FAILED",
  inconclusive: "INCONCLUSIVE, so not passed",
};

export default workspaceAction<GateOptions & { floor?: Floor[] }>(
  async ({ workspace, args: [reference = "", variant = ""], options, terminal }) => {
    const result = await gate(workspace, reference, variant, {
      ...options,
      floors: options.floor,
      onProgress: gradingProgress(terminal),
    });
    return { json: result, text: () => showGate(result), exitStatus: result.passed ? 0 : 1 };
  },
);

function showGate(result: GateResult): string {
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
