import { Option, type Command } from "commander";
import type { CasesFormat, ResultsFormat } from "../../schemas/export.ts";
import type { TraceExportFormat } from "../../schemas/trace-export.ts";
import { examples, lazily, OUTPUT, positiveInteger, withTrustOptions } from "../definition.ts";

const FORMATS = ["csv", "jsonl", "markdown", "junit"] satisfies ResultsFormat[];
const CASE_FORMATS = ["jsonl", "csv", "parquet"] satisfies CasesFormat[];

export function addExport(program: Command): void {
  const group = program
    .command("export")
    .description("write out cases, results, runs, disputes, traces or scores");
  addExportCases(group);
  addExportResults(group);
  addExportRuns(group);
  addExportDisputes(group);
  addExportTraces(group, "otlp", "OpenTelemetry GenAI spans");
  addExportTraces(group, "atif", "a Harbor trajectory");
  addExportElasticsearch(group);
}

function addExportCases(group: Command): void {
  withTrustOptions(group.command("cases"))
    .description("verify a dataset, then write its cases from the bytes that were verified")
    .argument("<dataset>", "its name, or NAME@vN for a pinned version")
    .addOption(
      new Option(
        "--format <format>",
        "the format to write (default: by the file's ending, or jsonl)",
      ).choices(CASE_FORMATS),
    )
    .option(...OUTPUT)
    .option("--with-truth", "add each case's criteria, which no agent may see")
    .option("--held-back", "add the held-back cases")
    .addHelpText(
      "after",
      examples("export cases triage", "export cases triage --with-truth --output cases.parquet"),
    )
    .action(lazily(() => import("../actions/export-cases.ts")));
}

function addExportResults(group: Command): void {
  withTrustOptions(group.command("results"))
    .description("verify a dataset, then write its results for a spreadsheet, a review or CI")
    .argument("<dataset>", "its name, or NAME@vN for a pinned version")
    .addOption(
      new Option(
        "--format <format>",
        "the format to write (default: by the file's ending, or csv)",
      ).choices(FORMATS),
    )
    .option(...OUTPUT)
    .option("--provisional", "accept files that are not pinned; the plan must be approved")
    .addHelpText(
      "after",
      examples(
        "export results triage --output results.csv",
        "export results triage --format markdown",
      ),
    )
    .action(lazily(() => import("../actions/export-results.ts")));
}

function addExportRuns(group: Command): void {
  group
    .command("runs")
    .description("write every run, with transcripts and verdicts, for `import runs` to read")
    .argument("<dataset>")
    .option(...OUTPUT)
    .addHelpText("after", examples("export runs triage --output triage-runs.jsonl"))
    .action(lazily(() => import("../actions/export-runs.ts")));
}

function addExportDisputes(group: Command): void {
  group
    .command("disputes")
    .description("write the cases that wait for a person as a workbook, for `resolve --file`")
    .argument("<dataset>")
    .option("-o, --output <file>", "an .xlsx or .csv file (default: DATASET-disputes.xlsx)")
    .option("--sample", "only the cases that spot checks drew")
    .option("-e, --environment <name>", "only this environment")
    .option("--limit <count>", "only this many, most suspect first", positiveInteger)
    .addHelpText(
      "after",
      examples("export disputes triage", "export disputes triage --sample --output sample.xlsx"),
    )
    .action(lazily(() => import("../actions/export-disputes.ts")));
}

function addExportTraces(group: Command, format: TraceExportFormat, what: string): void {
  group
    .command(format)
    .setOptionValue("format", format)
    .description(`write each run as ${what}, one to a line`)
    .argument("<dataset>")
    .option(...OUTPUT)
    .addHelpText("after", examples(`export ${format} triage --output triage.${format}.jsonl`))
    .action(lazily(() => import("../actions/export-traces.ts")));
}

function addExportElasticsearch(group: Command): void {
  withTrustOptions(group.command("elasticsearch"))
    .description("verify a dataset, then send its scores to a data stream or write them for _bulk")
    .argument("<dataset>", "its name, or NAME@vN for a pinned version")
    .addOption(
      new Option("--url <url>", "send them here; the key is in ELASTICSEARCH_API_KEY").conflicts(
        "output",
      ),
    )
    .option(...OUTPUT)
    .option("--data-stream <name>", "where the documents go", ".kibana-evaluations")
    .option("--provisional", "accept files that are not pinned; the plan must be approved")
    .addHelpText(
      "after",
      examples(
        "export elasticsearch rules --url https://elastic.example.com:9200",
        "export elasticsearch rules --output scores.ndjson",
      ),
    )
    .action(lazily(() => import("../actions/export-elasticsearch.ts")));
}

export function addResults(program: Command): void {
  const results = program.command("results").description("sign scores, or recompute signed ones");
  addSign(results);
  addVerify(results);
}

function addSign(results: Command): void {
  results
    .command("sign")
    .description("sign a statement that ties the scores to the pin, the judge and the runs")
    .argument("<dataset>", "its name, or NAME@vN for a pinned version")
    .option("-o, --output <file>", "where to write it (default: in results/)")
    .option("--expect <hash>", "refuse unless the results, or the dataset, have this hash")
    .addHelpText("after", examples("results sign triage --output triage-results.json"))
    .action(lazily(() => import("../actions/results-sign.ts")));
}

function addVerify(results: Command): void {
  results
    .command("verify")
    .description("check a statement's signature, and recompute its scores from the stored runs")
    .argument("<file>", "the statement, with its .sig file beside it")
    .option("--signers <file>", "trust this allowed-signers file, not the workspace's")
    .addHelpText(
      "after",
      examples("results verify triage-results.json --signers ~/trusted-signers"),
    )
    .action(lazily(() => import("../actions/results-verify.ts")));
}

export function addMergeFile(program: Command): void {
  program
    .command("merge-file")
    .description("merge a file of cases, labels or signers; git calls this as a merge driver")
    .argument("<base>", "the common ancestor's version")
    .argument("<ours>", "our version, which the result replaces")
    .argument("<theirs>", "their version")
    .argument("<path>", "where the file lies in the repository")
    .addHelpText("after", examples("merge-file base ours theirs datasets/quiz/north/cases/a.jsonl"))
    .action(lazily(() => import("../actions/merge-file.ts")));
}
