import { InvalidArgumentError, type Command } from "commander";
import type { ImportRunsOptions } from "../../core/results/importing/import-runs.ts";
import { plural } from "../../core/base/system/text.ts";
import type { RunsImported } from "../../schemas/import.ts";
import { commandGroup, examples, positiveInteger, repeatable, workspaceAction } from "../action.ts";
import { firstFew, indent, lines, paragraphs, table } from "../layout.ts";
import { showNext } from "../views/next.ts";

type Flags = Omit<ImportRunsOptions, "file"> & {
  case?: string;
  output?: string;
  family?: ReadonlyMap<string, string>;
};

export function addImportRuns(program: Command): void {
  commandGroup(program, "import", "bring in cases, saved answers, logs or a suite")
    .command("runs")
    .description("store saved answers, or another harness's logs, as runs of a dataset's cases")
    .argument(
      "<files...>",
      "logs or folders of them, or one table: case, variant, output; optional family, round, costUsd, seconds",
    )
    .requiredOption("--dataset <name>", "the dataset that has the cases")
    .option("--family <variant=family>", "a variant's model family; repeatable", addFamily)
    .option("--wide", "a column for each variant, joined by a case column or else by row")
    .option("--ignore <column>", "with --wide: a column that is no variant; repeatable", repeatable)
    .option("--count-empty", "with --wide: an empty cell is an empty answer, not a missing run")
    .option("--case <column>", "the column of case ids (default: case, caseId or id)")
    .option("--id-prefix <text>", "put this before each case id")
    .option("--output <column>", "the column of outputs (default: output)")
    .option("--variant <name>", "the variant of rows that name none, or of all runs in logs")
    .option(
      "--round <number>",
      "the round of rows that name none, or a log's first (default: 1)",
      positiveInteger,
    )
    .option("--by-row", "join rows to cases by their order, not by id")
    .option("--rows-of <file>", "the file of cases that the rows follow, if there are several")
    .option("--rebind", "the outputs also answer tasks that were edited since their first import")
    .option("--with-cases", "logs: import their cases too")
    .option("--check <kind>", "with --with-cases: in place of the check that matches the scorer")
    .option("--judge <name>", "with --with-cases: the judge, where a model was the scorer")
    .option("--for-case <id>", "logs: the case of runs that find none by id or task")
    .option("--accept-other-tasks", "logs: count runs whose task differs from the case's")
    .addHelpText(
      "after",
      examples(
        "import runs answers.jsonl --dataset triage",
        "import runs answers.tsv --dataset quiz --wide --ignore Key --family tuned-8b=meta",
        "import runs replies.csv --dataset quiz --by-row --output Reply --variant gemma-2",
        "import runs logs/*.eval --dataset quiz --with-cases",
      ),
    )
    .action(
      workspaceAction<Flags>(async ({ workspace, args: files, options, terminal }) => {
        const { importRuns } = await import("../../core/results/importing/import-runs.ts");
        const result = await importRuns(workspace, {
          ...options,
          file: files,
          caseColumn: options.case,
          outputColumn: options.output,
          families: options.family,
          onProgress: (rows) =>
            terminal.progress(`Read ${plural(rows, "row")} of ${files.join(", ")}`),
        });
        return { json: result, text: () => describe(result) };
      }),
    );
}

function describe(result: RunsImported): string {
  const { dataset, imported, duplicates, variants, cases, notes } = result;
  const added = cases ? `${plural(cases.imported, "case")} and ` : "";
  const files = (result.sources?.length ?? 1) > 1 ? "these files" : "this file";
  const known = duplicates > 0 ? `; it already had ${plural(duplicates, "run")} of ${files}` : "";
  const rows = variants.map(({ name, family }) => [name, family]);
  return paragraphs(
    `Imported ${added}${plural(imported, "run")} into ${dataset}${known}.`,
    rows.length > 0 && indent(table([["variant", "family"], ...rows])),
    lines(...firstFew(notes)),
    imported > 0 &&
      showNext({ command: `groundseal start ${dataset}`, why: "grade and audit them" }),
  );
}

/** Splits at the last `=`, since a variant may be named like `tuned,temperature=0`. */
function addFamily(text: string, earlier?: ReadonlyMap<string, string>): Map<string, string> {
  const [, variant = "", family = ""] = /^(.+)=(.+)$/.exec(text)?.map((part) => part.trim()) ?? [];
  if (variant === "" || family === "") {
    throw new InvalidArgumentError("It must be VARIANT=FAMILY, such as tuned-8b=meta.");
  }
  const other = earlier?.get(variant) ?? family;
  if (other !== family) throw new InvalidArgumentError(`${variant} was already given ${other}.`);
  return new Map(earlier).set(variant, family);
}
