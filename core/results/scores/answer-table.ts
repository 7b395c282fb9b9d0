import type { AnswerCounts } from "../../../schemas/report.ts";
import { plural } from "../../base/system/text.ts";
import { count, percent } from "./figures.ts";

export const ANSWER_TITLES = [
  ...["Environment", "Variant", "Pass rate", "Runs", "Passed"],
  ...["Wrong", "Abstained", "Unparsed", "Mean"],
];

export const ANSWER_NOTE =
  "An abstention fails, but is not a wrong answer. One that is no valid answer is unparsed too.";

/** The cells after the environment and the variant. Part of the runs gives no rate and no mean. */
export function answerFigures(row: AnswerCounts): string[] {
  const { complete, passRate, runs, passed, wrong, abstained, unparsed, metrics, measured } = row;
  const means = Object.entries(metrics).map(
    ([name, value]) => `${name} ${value.toFixed(4)} over ${plural(measured[name] ?? 0, "case")}`,
  );
  return [
    complete ? percent(passRate) : "incomplete",
    ...[runs, passed, wrong, abstained, unparsed].map(count),
    complete ? means.join(", ") : "",
  ];
}
