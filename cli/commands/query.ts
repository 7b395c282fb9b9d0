import { readFile } from "node:fs/promises";
import { Option, type Command } from "commander";
import type { Dataset, Environment } from "../../core/dataset/loading/dataset.ts";
import { GroundsealError } from "../../core/base/errors.ts";
import type { Task } from "../../schemas/case.ts";
import { examples, workspaceAction } from "../action.ts";

const LANGUAGES = ["sql", "sigma", "kql", "spl"] as const;
type Language = (typeof LANGUAGES)[number];

const SPOKEN: Partial<Record<Environment["definition"]["engine"], Language[]>> = {
  duckdb: ["sql", "sigma"],
  kusto: ["kql"],
  splunk: ["spl"],
};

interface Options {
  environment?: string;
  case?: string;
  language?: Language;
  file?: string;
  describe?: boolean;
  showSql?: boolean;
}

export function addQuery(program: Command): void {
  program
    .command("query")
    .description("query an environment's evidence, as an agent would see it")
    .argument("<dataset>")
    .argument("[query]", "one query in the environment's language, or one Sigma rule")
    .option("-e, --environment <name>", "needed if the dataset has several")
    .option("--case <id>", "on this case's clock, and with its own evidence")
    .addOption(
      new Option(
        "--language <name>",
        "the query's language (default: the environment's own)",
      ).choices(LANGUAGES),
    )
    .option("--file <file>", "read the query from a file")
    .option("--show-sql", "print the SQL that a Sigma rule becomes, and run nothing")
    .option("--describe", "list the tables, their columns and the clock")
    .addHelpText(
      "after",
      examples(
        "query triage --environment windows --describe",
        'query triage --environment aws "SELECT eventName, count(*) FROM events GROUP BY 1"',
        "query triage --case lsass-dump --file hunt.sql",
        "query triage --environment windows --language sigma --file rule.yml",
        'query hunts --environment sentinel --language kql "SigninLogs | take 5"',
      ),
    )
    .action(
      workspaceAction<Options>(async ({ workspace, args: [name = "", typed], options }) => {
        const text = await queryText(typed, options);
        const { openDataset } = await import("../../core/dataset/loading/load.ts");
        const { withEvidence } = await import("../../core/environments/evidence/evidence.ts");
        const { requireResult, requireView } =
          await import("../../core/environments/evidence/query.ts");
        const { requireSigmaSql } = await import("../../core/environments/sigma/query.ts");
        const { showDescription, showResult } = await import("../views/query.ts");
        const dataset = await openDataset(workspace, name);
        const { environment, task } = await chosenSetting(dataset, options);
        requireSpoken(environment, options.language);
        return withEvidence(workspace, async (evidence) => {
          const view = await requireView(evidence, dataset, environment, task);
          if (text === undefined) {
            const description = await view.describe();
            return { json: description, text: () => showDescription(description) };
          }
          const isSigma = options.language === "sigma";
          const sql = isSigma ? await requireSigmaSql(view, environment, text, options.file) : text;
          if (options.showSql) return { json: { sql }, text: () => sql };
          const result = await requireResult(view, sql);
          return { json: result, text: () => showResult(result) };
        });
      }),
    );
}

function requireSpoken({ name, definition }: Environment, language: Language | undefined): void {
  const spoken = SPOKEN[definition.engine] ?? [];
  if (language === undefined || spoken.includes(language)) return;
  throw new GroundsealError(
    "usage",
    `Environment ${name} is on ${definition.engine}, which does not speak ${language}.`,
    spoken.length > 0 ? `Use --language ${spoken.join(" or ")}.` : "Leave out --language.",
  );
}

async function queryText(typed: string | undefined, options: Options): Promise<string | undefined> {
  const { file, describe } = options;
  if ([typed, file, describe].filter((given) => given !== undefined).length !== 1) {
    const hint = "Put the query in quotes, so that it is one argument.";
    throw new GroundsealError("usage", "Give one of a query, --file FILE or --describe.", hint);
  }
  if (file === undefined) return typed;
  const { decodeText } = await import("../../core/base/workspace/encoding.ts");
  const text = await readFile(file).then(decodeText, () => undefined);
  if (text !== undefined) return text;
  const message = `${file} does not exist, or is not a text file.`;
  throw new GroundsealError("invalid-input", message, "Check the path, and save it as UTF-8.");
}

async function chosenSetting(
  dataset: Dataset,
  options: Options,
): Promise<{ environment: Environment; task?: Task }> {
  const { caseNamed, chosenEnvironment } = await import("../../core/dataset/loading/dataset.ts");
  const placed = options.case === undefined ? undefined : caseNamed(dataset, options.case);
  const environment = chosenEnvironment(dataset, options.environment ?? placed?.environment);
  const { name } = environment;
  if (placed && placed.environment !== name) {
    const message = `Case ${placed.caseId} is set in ${placed.environment}, not in ${name}.`;
    throw new GroundsealError("usage", message, "Leave out --environment.");
  }
  return { environment, task: placed?.content.task };
}
