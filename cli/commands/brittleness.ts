import { Option, type Command } from "commander";
import type {
  PatternCount,
  RuleLanguage,
} from "../../core/grading/suites/holdout/brittleness/measure.ts";
import { action, examples } from "../action.ts";
import { indent, lines, paragraphs, table } from "../layout.ts";

const LANGUAGES: RuleLanguage[] = ["sql", "sigma", "esql", "mql"];

export function addBrittleness(program: Command): void {
  program
    .command("brittleness")
    .description("show how much a detection rule rests on values that an attacker can change")
    .argument("<file>", "one rule")
    .addOption(new Option("--language <name>", "if the file does not show it").choices(LANGUAGES))
    .addHelpText("after", examples("brittleness rule.yml", "brittleness hunt.txt --language esql"))
    .action(
      action<{ language?: RuleLanguage }>(async ({ args: [file = ""], options }) => {
        const { measureFile } =
          await import("../../core/grading/suites/holdout/brittleness/rule-file.ts");
        const json = await measureFile(file, options.language);
        const text = (): string =>
          paragraphs(
            `Brittleness ${json.brittleness.toFixed(1)} of 100, robustness ${json.robustness.toFixed(2)} (${json.language})`,
            showPatterns("Rewarded", json.rewarded),
            showPatterns("Penalised", json.penalised),
          );
        return { json, text };
      }),
    );
}

function showPatterns(title: string, patterns: PatternCount[]): string {
  const rows = patterns.map(({ pattern, count }) => [pattern, count]);
  return lines(title, indent(rows.length === 0 ? "nothing" : table(rows, [1])));
}
