import type { Layer } from "../../../schemas/criteria/common.ts";
import type { Verdict } from "../../../schemas/grade.ts";
import type { PlacedCase } from "../../dataset/cases.ts";
import { isScored, lacksVerdict, verdictOf } from "../../grading/checks.ts";
import type { GradedRun } from "../../grading/grades.ts";

type Counted = Pick<GradedRun, "verdict" | "outcome" | "grades">;

const unparsed = ({ grades }: Counted): boolean => grades.some((grade) => grade.unparsed);
const abstained = ({ grades }: Counted): boolean => grades.some((grade) => grade.abstained);

/** The kinds of run that grades tell apart. A report counts by these, and the console lists by them. */
export const IS_OF_KIND = {
  scored: isScored,
  unparsed,
  abstained,
  unjudged: ({ grades }: Counted): boolean => lacksVerdict(grades),
  wrong: (run: Counted): boolean =>
    run.verdict === "failed" && run.outcome === "answered" && !unparsed(run) && !abstained(run),
};

/** What a run's verdict would be if its case had only the criteria of one layer. */
export function verdictIn(layer: Layer, { content }: PlacedCase, { grades }: Counted): Verdict {
  return verdictOf(grades.filter((_, at) => content.truth.criteria[at]?.layer === layer));
}
