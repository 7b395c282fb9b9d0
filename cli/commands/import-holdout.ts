import { InvalidArgumentError, Option, type Command } from "commander";
import type { ImportHoldoutOptions } from "../../core/grading/suites/holdout/importing/options.ts";
import { plural } from "../../core/base/system/text.ts";
import type { HoldoutImported } from "../../schemas/holdout.ts";
import { commandGroup, examples, workspaceAction } from "../action.ts";
import { firstFew, lines, paragraphs } from "../layout.ts";
import { showNext } from "../views/next.ts";

const MAX_MUTATIONS = 200;

export function addImportHoldout(program: Command): void {
  commandGroup(program, "import", "bring in cases, saved answers, logs or a suite")
    .command("holdout")
    .description("make a case of each rule in a feed, to be written again from one of its hits")
    .requiredOption("--dataset <name>", "the dataset to make")
    .requiredOption("--feed <folder>", "the experts' rules, one to a file")
    .requiredOption("--corpus <path...>", "files or folders of events; CLASS=PATH labels them too")
    .option("--labels <file>", "rows of id and label")
    .option("--tp <classes>", "the classes whose hits are true positives", list)
    .option("--fp <classes>", "the classes whose hits are false positives", list)
    .option("--neither <classes>", "the classes whose hits count neither way", list)
    .addOption(
      new Option(
        "--unlabelled <meaning>",
        "what an event with no label is (default: unknown)",
      ).choices(["benign", "unknown"]),
    )
    .option("--hits <file>", "rows of rule and id, for rules that are neither SQL nor Sigma")
    .option("--table <name>", "what rules call the corpus (default: events)")
    .option("--id <column>", "the column that tells events apart (default: id)")
    .option("--drop <columns>", "columns that would give the labels away", list)
    .option("--hold-out <rule...>", "the rules to make cases of (default: all)")
    .option("--language <name>", "what agents must write (default: SQL or Sigma)")
    .option("--sigma <file>", "log sources and fields, for Sigma rules")
    .option("--clock <time>", "what now() is (default: just after the last event)")
    .option("--mutations <count>", "mutated attacks for each case (default: 12)", count)
    .option("--replace", "make an earlier import afresh, keeping its plan")
    .addHelpText(
      "after",
      examples(
        "import holdout --dataset rules --feed feed --corpus events.ndjson --labels labels.csv",
        "import holdout --dataset mail --feed feed --corpus spam=junk ham=inbox --tp spam --fp ham",
      ),
    )
    .action(
      workspaceAction<ImportHoldoutOptions>(async ({ workspace, options, terminal }) => {
        const { importHoldout } =
          await import("../../core/grading/suites/holdout/importing/import-holdout.ts");
        const onProgress = (message: string): void => terminal.progress(message);
        const result = await importHoldout(workspace, { ...options, onProgress });
        return { json: result, text: () => describe(result) };
      }),
    );
}

function describe({ dataset, imported, rules, events, mutations, notes }: HoldoutImported): string {
  return paragraphs(
    `Imported ${plural(imported, "case")} into ${dataset}, from ${plural(rules, "rule")} and ${plural(events, "event")}, with ${plural(mutations, "mutated attack")}.`,
    lines(...firstFew(notes)),
    showNext({ command: `groundseal start ${dataset}`, why: "once you have added a variant" }),
  );
}

function list(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(",").map((item) => item.trim())];
}

function count(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= MAX_MUTATIONS) return Number(text);
  throw new InvalidArgumentError(`It must be a whole number from 0 to ${MAX_MUTATIONS}.`);
}
