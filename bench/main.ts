import { mkdtemp, rm } from "node:fs/promises";
import { availableParallelism, cpus, loadavg, tmpdir, totalmem } from "node:os";
import { join } from "node:path";
import { inspect } from "node:util";
import { fileSize, indent, table } from "../cli/layout.ts";
import { meetsTarget, say, type Benchmark, type Figure } from "./benchmark.ts";
import { cluster } from "./cluster.ts";
import { reviewConsole } from "./console.ts";
import { decisions } from "./decisions.ts";
import { demo } from "./demo.ts";
import { evidence } from "./evidence.ts";
import { grading } from "./grading/grading.ts";
import { help } from "./help.ts";
import { holdout, holdoutCorpus } from "./holdout/holdout.ts";
import { importing } from "./importing.ts";
import { investigations } from "./investigations.ts";
import { kql } from "./kql/kql.ts";
import { largeDataset } from "./large-dataset.ts";
import { largeRuns } from "./large-runs.ts";
import { planted } from "./planted/planted.ts";
import { query } from "./query.ts";
import { questions } from "./questions.ts";
import { regrading } from "./regrading.ts";
import { report } from "./report.ts";
import { faults, scale, waiting } from "./runs.ts";
import { schedules } from "./schedules.ts";
import { signing } from "./signing.ts";
import { traceStorage } from "./trace-storage.ts";
import { verify } from "./verify.ts";

const BENCHMARKS = new Map<string, Benchmark>(
  Object.entries({
    help,
    demo,
    verify,
    signing,
    grading,
    regrading,
    investigations,
    report,
    decisions,
    console: reviewConsole,
    waiting,
    scale,
    faults,
    cluster,
    schedules,
    query,
    kql,
    evidence,
    importing,
    questions,
    "large-runs": largeRuns,
    "large-dataset": largeDataset,
    "trace-storage": traceStorage,
    planted,
    "holdout-corpus": holdoutCorpus,
    holdout,
  }),
);

const asked = process.argv.slice(2);
if (asked.every((name) => BENCHMARKS.has(name))) {
  console.log(machine());
  for (const [name, benchmark] of BENCHMARKS) {
    if (asked.length === 0 || asked.includes(name)) await runBenchmark(name, benchmark);
  }
} else {
  say("Usage: npm run bench -- [NAME…]");
  say(indent(table([...BENCHMARKS].map(([name, { description }]) => [name, description]))));
  process.exitCode = 2;
}

async function runBenchmark(name: string, benchmark: Benchmark): Promise<void> {
  console.log(`\n${name}: ${benchmark.description}`);
  const folder = await mkdtemp(join(tmpdir(), "groundseal-bench-"));
  const start = performance.now();
  try {
    const figures = await benchmark.run(folder);
    console.log(indent(table(figures.map(rowOf), [1])));
    if (!figures.every(meetsTarget)) process.exitCode = 1;
  } catch (error) {
    // The others still run, since together they take hours.
    console.log(indent(`FAILED: ${inspect(error)}`));
    process.exitCode = 1;
  } finally {
    await rm(folder, { recursive: true, force: true });
    say(`${name} took ${((performance.now() - start) / 1000).toFixed(0)} s.`);
  }
}

function rowOf(figure: Figure): string[] {
  const { name, value, unit, atMost, atLeast } = figure;
  const target = atMost === undefined ? atLeast && `at least ${atLeast}` : `at most ${atMost}`;
  const outcome = meetsTarget(figure) ? "met" : "MISSED";
  return [
    name,
    value.toFixed(value < 100 && !Number.isInteger(value) ? 2 : 0),
    unit,
    target ? `${target}: ${outcome}` : "",
  ];
}

function machine(): string {
  return [
    cpus()[0]?.model ?? "unknown processor",
    `${availableParallelism()} cores`,
    fileSize(totalmem()),
    `Node ${process.versions.node}`,
    `load ${loadavg()[0]?.toFixed(1) ?? "unknown"}`,
  ].join(", ");
}
