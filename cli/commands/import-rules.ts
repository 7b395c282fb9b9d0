import { Option, type Command } from "commander";
import type { ImportRulesOptions } from "../../core/grading/suites/rule-generation/importing/import-rules.ts";
import { commandGroup, examples, repeatable, workspaceAction } from "../action.ts";
import { showImportedCases } from "../views/imported-cases.ts";

type Flags = Omit<ImportRulesOptions, "paths"> & {
  evaluator?: string[];
  threshold?: string[];
  index?: string[];
};

export function addImportRules(program: Command): void {
  commandGroup(program, "import", "bring in cases, saved answers, logs or a suite")
    .command("rules")
    .description("add reference rules to a dataset as rule-generation cases")
    .argument("<paths...>", "JSON, YAML or detection-rules TOML files, or folders of them")
    .requiredOption("--dataset <name>", "the dataset; it is made if it does not exist")
    .option("-e, --environment <name>", "the environment of the cases (default: default)")
    .option(
      "--evaluator <names>",
      "evaluators or groups, `default` or `all`; repeatable",
      repeatable,
    )
    .option(
      "--threshold <name=score>",
      "an evaluator's lowest passing score; repeatable",
      repeatable,
    )
    .option("--index <names>", "all the indices that agents can see; repeatable", repeatable)
    .addOption(
      new Option("--mode <mode>", "`published` copies the original suite's quirks").choices([
        "default",
        "published",
      ]),
    )
    .option("--judge <name>", "the plan's judge (default: the only one)")
    .option("--replace", "overwrite cases that have the same id and other content")
    .addHelpText(
      "after",
      examples(
        "import rules references.yaml --dataset rules --index 'logs-endpoint.events.*'",
        "import rules detection-rules/rules --dataset rules --evaluator structure,mitre-accuracy",
      ),
    )
    .action(
      workspaceAction<Flags>(async ({ workspace, args: paths, options }) => {
        const { importRules } =
          await import("../../core/grading/suites/rule-generation/importing/import-rules.ts");
        const result = await importRules(workspace, {
          ...options,
          paths,
          evaluators: options.evaluator,
          thresholds: options.threshold,
          indices: options.index?.flatMap((list) => list.split(",")).map((name) => name.trim()),
        });
        return { json: result, text: () => showImportedCases(result) };
      }),
    );
}
