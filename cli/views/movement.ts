import { describeCases, points } from "../../core/results/comparing/outcomes.ts";
import type { Cause, Movement } from "../../schemas/comparison.ts";
import { lines, oneLine, paragraphs, table } from "../layout.ts";
import { showSides } from "./comparison.ts";
import { showDoubts } from "./judge-summary.ts";

const CAUSES: Record<Cause, string> = {
  added: "Cases added",
  dropped: "Cases dropped",
  task: "Task changed",
  truth: "Truth changed",
  grading: "Judge or checks changed",
  unscored: "Scored in one version only",
};

export function showMovement({ from, to, change, causes }: Movement): string {
  const rows = causes.map(({ cause, cases, change: part }) => [
    CAUSES[cause],
    cases.count,
    points(part),
    describeCases(cases),
  ]);
  return paragraphs(
    lines(
      `${oneLine(to.variant.name)} moved by ${points(change)} points from ${from.dataset}@v${from.version} to ${to.dataset}@v${to.version}.`,
      from.version !== to.version &&
        "The benchmark changed, not the agent: this is one state of the variant, scored twice.",
    ),
    ...[from, to].map(({ judge }) => showDoubts(judge)),
    showSides([from, to].map(({ version, variant }) => [`v${version}`, variant])),
    rows.length > 0 ? table([["Cause", "Cases", "Points", ""], ...rows], [2]) : "No case changed.",
  );
}
