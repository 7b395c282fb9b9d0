import { InvalidArgumentError, type Command } from "commander";
import type { ImportCasesOptions } from "../../core/dataset/importing/import-cases.ts";
import { plural } from "../../core/base/system/text.ts";
import { commandGroup, examples, repeatable, workspaceAction } from "../action.ts";
import { showImportedCases } from "../views/imported-cases.ts";

type Flags = Omit<ImportCasesOptions, "file"> & {
  optionColumn?: string[];
  acceptColumn?: string[];
};

export function addImportCases(program: Command): void {
  commandGroup(program, "import", "bring in cases, saved answers, logs or a suite")
    .command("cases")
    .description("add the rows of a file to a dataset as cases")
    .argument("<file>", "CSV, TSV, JSON, JSON Lines or YAML")
    .requiredOption("--dataset <name>", "the dataset; it is made if it does not exist")
    .option("--id <column>", "the column of ids (default: id, or the row number from 1)")
    .option("--id-prefix <text>", "put this before each id")
    .option("--input <column>", "the column of tasks (default: input)")
    .option("--option-column <column>", "append as option A, B, …; repeatable", repeatable)
    .option("--expected <column>", "the column of keys (default: expected)")
    .option("--accept-column <column>", "a column of other right answers; repeatable", repeatable)
    .option("--type-column <column>", "the column of case types")
    .option("-e, --environment <name>", "the environment of the cases (default: default)")
    .option("--environment-column <column>", "the column that names each case's environment")
    .option("--check <kind>", "how answers are graded, such as choice or number (default: exact)")
    .option("--pattern <regex>", "for --check pattern: its last match is the answer")
    .option("--tolerance <number>", "for number and cvss: the largest difference to pass", amount)
    .option(
      "--threshold <number>",
      "for --check rouge-l: the least F1 to pass (default: 0.5)",
      amount,
    )
    .option("--choices <list>", "for --check choice: the valid answers, such as T,F,X", list)
    .option("--abstain <choice>", "for --check choice: the answer that means “I don't know”")
    .option("--field <name>", "read this field of a JSON reply")
    .option("--case-sensitive", "let letter case count")
    .option(
      "--criterion <text>",
      "for --check judge: what it decides (default: agrees with the key)",
    )
    .option("--criterion-column <column>", "for --check judge: the column of each case's criterion")
    .option("--judge <name>", "for --check judge: the plan's judge (default: the only one)")
    .option("--replace", "overwrite cases that have the same id and other content")
    .addHelpText(
      "after",
      examples(
        "import cases cases.csv --dataset triage",
        "import cases quiz.tsv --dataset quiz --input Prompt --expected Key --check choice",
        "import cases flaws.jsonl --dataset causes --check pattern --pattern 'CWE-\\d+'",
      ),
    )
    .action(
      workspaceAction<Flags>(async ({ workspace, args: [file = ""], options, terminal }) => {
        const { importCases } = await import("../../core/dataset/importing/import-cases.ts");
        const result = await importCases(workspace, {
          ...options,
          file,
          optionColumns: options.optionColumn,
          acceptColumns: options.acceptColumn,
          onProgress: (rows) => terminal.progress(`Read ${plural(rows, "row")} of ${file}`),
        });
        return { json: result, text: () => showImportedCases(result) };
      }),
    );
}

function amount(text: string): number {
  if (text.trim() !== "" && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError("It must be a number such as 0.05.");
}

function list(text: string): string[] {
  return text.split(",").map((item) => item.trim());
}
