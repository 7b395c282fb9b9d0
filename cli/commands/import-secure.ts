import { Option, type Command } from "commander";
import type { ImportSecureOptions } from "../../core/grading/suites/secure/import-secure.ts";
import { commandGroup, examples, workspaceAction } from "../action.ts";
import { showImportedCases } from "../views/imported-cases.ts";

type Flags = Omit<ImportSecureOptions, "folder">;

export function addImportSecure(program: Command): void {
  commandGroup(program, "import", "bring in cases, saved answers, logs or a suite")
    .command("secure")
    .description("add the six tasks of the SECURE benchmark to a dataset")
    .argument("<folder>", 'holds the published files, such as "SECURE - MAET.tsv"')
    .requiredOption("--dataset <name>", "the dataset; it is made if it does not exist")
    .addOption(
      new Option("--mode <mode>", "published takes a reply's first capital as its answer")
        .choices(["default", "published"])
        .default("default"),
    )
    .option("--replace", "overwrite cases that have the same id and other content")
    .addHelpText(
      "after",
      examples(
        "import secure SECURE/Dataset --dataset secure",
        "import secure SECURE/Dataset --dataset secure-published --mode published",
      ),
    )
    .action(
      workspaceAction<Flags>(async ({ workspace, args: [folder = ""], options }) => {
        const { importSecure } = await import("../../core/grading/suites/secure/import-secure.ts");
        const result = await importSecure(workspace, { ...options, folder });
        return { json: result, text: () => showImportedCases(result) };
      }),
    );
}
