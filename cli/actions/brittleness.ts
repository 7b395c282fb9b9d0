import { measureFile, type PatternCount, type RuleLanguage } from "../../core/grading/grades.ts";
import { action } from "../action.ts";
import { indent, lines, paragraphs, table } from "../layout.ts";

export default action<{ language?: RuleLanguage }>(async ({ args: [file = ""], options }) => {
  const json = await measureFile(file, options.language);
  const text = (): string =>
    paragraphs(
      `Brittleness ${json.brittleness.toFixed(1)} of 100, robustness ${json.robustness.toFixed(2)} (${json.language})`,
      showPatterns("Rewarded", json.rewarded),
      showPatterns("Penalised", json.penalised),
    );
  return { json, text };
});

function showPatterns(title: string, patterns: PatternCount[]): string {
  const rows = patterns.map(({ pattern, count }) => [pattern, count]);
  return lines(title, indent(rows.length === 0 ? "nothing" : table(rows, [1])));
}
