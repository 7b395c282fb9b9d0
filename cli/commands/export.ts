import { Option, type Command } from "commander";
import type { ReportOptions } from "../../core/results/scores/report.ts";
import { plural } from "../../core/base/system/text.ts";
import type { ScoresExported } from "../../schemas/elastic.ts";
import type { ResultsExported, ResultsFormat, RunsExported } from "../../schemas/export.ts";
import type { TraceExportFormat } from "../../schemas/trace-export.ts";
import {
  commandGroup,
  examples,
  workspaceAction,
  type Output,
  type WorkspaceContext,
} from "../action.ts";
import { destinationOf, OUTPUT, printBytes, type Destination } from "../destination.ts";
import { withTrustOptions } from "../trust-options.ts";

const FORMATS = ["csv", "jsonl", "markdown", "junit"] satisfies ResultsFormat[];

export function addExport(program: Command): void {
  const group = commandGroup(program, "export", "write out results, runs, traces or scores");
  addExportResults(group);
  addExportRuns(group);
  addExportTraces(group, "otlp", "OpenTelemetry GenAI spans");
  addExportTraces(group, "atif", "a Harbor trajectory");
  addExportElasticsearch(group);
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
    .action(
      workspaceAction<ReportOptions & Destination & { format?: ResultsFormat }>(async (context) => {
        const {
          workspace,
          args: [reference = ""],
          options,
          terminal,
        } = context;
        const { exportResults, formatOfFile } =
          await import("../../core/results/exporting/export-results.ts");
        const { gradingProgress } = await import("../views/grading.ts");
        const file = destinationOf(context);
        const { text, ...made } = await exportResults(workspace, reference, {
          ...options,
          format: options.format ?? (file === undefined ? "csv" : formatOfFile(file)),
          onProgress: gradingProgress(terminal),
        });
        await deliver(context, file, text);
        if (file === undefined) return undefined;
        return written(
          { ...made, file },
          `the ${made.provisional ? "provisional " : ""}results of `,
        );
      }),
    );
}

function addExportRuns(group: Command): void {
  group
    .command("runs")
    .description("write every run, with transcripts and verdicts, for `import runs` to read")
    .argument("<dataset>")
    .option(...OUTPUT)
    .addHelpText("after", examples("export runs triage --output triage-runs.jsonl"))
    .action(
      workspaceAction<Destination>(async (context) => {
        const {
          workspace,
          args: [name = ""],
          terminal,
        } = context;
        const { exportRuns } = await import("../../core/results/exporting/runs/export-runs.ts");
        const file = destinationOf(context);
        const { text, heldBackCases, ...made } = await exportRuns(workspace, name);
        if (heldBackCases > 0) {
          terminal.say(
            `This export gives away the runs of ${plural(heldBackCases, "held-back case")}. Keep it private.`,
          );
        }
        await deliver(context, file, text);
        return file === undefined ? undefined : written({ ...made, file });
      }),
    );
}

function addExportTraces(group: Command, format: TraceExportFormat, what: string): void {
  group
    .command(format)
    .description(`write each run as ${what}, one to a line`)
    .argument("<dataset>")
    .option(...OUTPUT)
    .addHelpText("after", examples(`export ${format} triage --output triage.${format}.jsonl`))
    .action(
      workspaceAction<Destination>(async (context) => {
        const { workspace, args, terminal } = context;
        const { exportTraces } = await import("../../core/results/traces/export/export-traces.ts");
        const file = destinationOf(context);
        const { text, heldBackCases, ...made } = await exportTraces(
          workspace,
          args[0] ?? "",
          format,
        );
        if (heldBackCases > 0) terminal.say(`Left out ${plural(heldBackCases, "held-back case")}.`);
        await deliver(context, file, text);
        return file === undefined ? undefined : written({ ...made, file });
      }),
    );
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
    .action(workspaceAction(exportToElasticsearch));
}

async function exportToElasticsearch(
  context: WorkspaceContext<ReportOptions & Destination & { url?: string; dataStream: string }>,
): Promise<Output | undefined> {
  const { workspace, args, options, terminal } = context;
  const { clusterAt } = await import("../../core/results/exporting/elasticsearch/cluster.ts");
  const { exportScores } =
    await import("../../core/results/exporting/elasticsearch/export-scores.ts");
  const { sendScores } = await import("../../core/results/exporting/elasticsearch/send-scores.ts");
  const { gradingProgress } = await import("../views/grading.ts");
  const { showScoresExported } = await import("../views/scores-exported.ts");
  const cluster = options.url === undefined ? undefined : clusterAt(options.url);
  const file = cluster ? undefined : destinationOf(context);
  const { entries, ...made } = await exportScores(workspace, args[0] ?? "", {
    ...options,
    onProgress: gradingProgress(terminal),
  });
  const sent = cluster && (await sendScores(cluster, made.dataStream, entries));
  if (!sent) await deliver(context, file, entries);
  if (!sent && file === undefined) return undefined;
  const json: ScoresExported = { ...made, file, sent };
  return { json, text: () => showScoresExported(json) };
}

async function deliver(
  { workspace, terminal }: WorkspaceContext,
  file: string | undefined,
  text: AsyncIterable<string>,
): Promise<void> {
  const { inLargePieces, writeOutput } =
    await import("../../core/results/exporting/output-file.ts");
  if (file !== undefined) return writeOutput(workspace, file, text);
  terminal.clearProgress();
  await printBytes(inLargePieces(text));
}

function written(json: ResultsExported | RunsExported, what = ""): Output {
  return {
    json,
    text: () => `Wrote ${what}${plural(json.runs, "run")} of ${json.dataset} to ${json.file}.`,
  };
}
