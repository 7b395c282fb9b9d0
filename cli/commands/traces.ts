import { Option, type Command } from "commander";
import { QUESTIONS } from "../../core/results/traces.ts";
import type { TraceExportFormat } from "../../schemas/trace-export.ts";
import { examples, lazily, OUTPUT, positiveInteger } from "../definition.ts";
import { indent, table } from "../layout.ts";

const FORMATS = ["otlp", "atif"] satisfies TraceExportFormat[];

export function addTraces(program: Command): void {
  const group = program
    .command("traces")
    .description("keep logs of runs, and ask questions across them");
  addTracesIngest(group);
  addTracesAsk(group);
  addTracesSql(group);
  addTracesShow(group);
  addTracesDb(group);
  addTracesExport(group);
  addTracesRebuild(group);
}

function addTracesIngest(group: Command): void {
  group
    .command("ingest")
    .description("store logs from any harness, byte for byte")
    .argument("<files...>", "logs, or folders of them")
    .addHelpText("after", examples("traces ingest logs/"))
    .action(lazily(() => import("../actions/traces-ingest.ts")));
}

function addTracesAsk(group: Command): void {
  const questions = [...QUESTIONS].map(([name, { description }]) => [name, description]);
  group
    .command("ask")
    .description("answer a ready question, and print its SQL")
    .argument("<question>", [...QUESTIONS.keys()].join(", "))
    .option("--max-rows <count>", "stop after this many rows", positiveInteger, 100)
    .addHelpText("after", () => `\nQuestions:\n${indent(table(questions))}`)
    .addHelpText("after", examples("traces ask repeats", "traces ask cost --max-rows 1000 --json"))
    .action(lazily(() => import("../actions/traces-ask.ts")));
}

function addTracesSql(group: Command): void {
  group
    .command("sql")
    .description("run one SELECT over runs, spans, model_calls, tool_calls and grades")
    .argument("<query>", "in SQLite's dialect")
    .option("--max-rows <count>", "stop after this many rows", positiveInteger, 10_000)
    .option("--timeout <seconds>", "stop after this long", positiveInteger, 30)
    .addHelpText(
      "after",
      examples(
        'traces sql "SELECT name, count(*) FROM tool_calls GROUP BY 1"',
        'traces sql "SELECT sql FROM sqlite_schema"',
      ),
    )
    .action(lazily(() => import("../actions/traces-sql.ts")));
}

function addTracesShow(group: Command): void {
  group
    .command("show")
    .description("print one run, step by step")
    .argument("<run>", "the start of its id, or [DATASET/]VARIANT/CASE/ROUND")
    .option("--full", "cut no text")
    .addHelpText(
      "after",
      examples("traces show 3fa85f64", "traces show careful/lsass-dump/1 --full"),
    )
    .action(lazily(() => import("../actions/traces-show.ts")));
}

function addTracesDb(group: Command): void {
  group
    .command("db")
    .description("write one run as a stand-alone SQLite file, with its source")
    .argument("<run>", "the start of its id, or [DATASET/]VARIANT/CASE/ROUND")
    .option("-o, --output <file>", "write this file (default: the start of its id, and .db)")
    .addHelpText("after", examples("traces db 3fa85f64 --output run.db"))
    .action(lazily(() => import("../actions/traces-db.ts")));
}

function addTracesExport(group: Command): void {
  group
    .command("export")
    .description("write the exact bytes of a stored log, or a run's record")
    .argument("<id>", "a source's or a run's id, or the start of it")
    .addOption(new Option("--format <format>", "convert its runs, one to a line").choices(FORMATS))
    .option(...OUTPUT)
    .addHelpText(
      "after",
      examples("traces export 3fa9c1 --output run.eval", "traces export 3fa9c1 --format otlp"),
    )
    .action(lazily(() => import("../actions/traces-export.ts")));
}

function addTracesRebuild(group: Command): void {
  group
    .command("rebuild")
    .description("build the catalog afresh from the store")
    .addHelpText("after", examples("traces rebuild"))
    .action(lazily(() => import("../actions/traces-rebuild.ts")));
}
