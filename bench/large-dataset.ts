import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  closeSync,
  existsSync,
  openSync,
  readdirSync,
  readFileSync,
  statSync,
  writeSync,
} from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { sha256 } from "../core/base/system/hash.ts";
import { sum } from "../core/base/system/collections.ts";
import { say, type Benchmark, type Figure } from "./benchmark.ts";
import { SCALE } from "./events.ts";
import type { Invocation } from "./measure.ts";
import { DATASET, emptyWorkspace } from "./workspace.ts";

const CHOICES = ["A", "B", "C", "D"];
const ACCURACIES = [0.55, 0.65, 0.7, 0.8, 0.85];
const WRONG_KEY_EVERY = 20;

const APPROVE = ["approve", "plan", DATASET, "--yes"];
const WAIVER = ["--waive", "disputes,audit,sanity", "--reason", "It only measures."];
const CERTIFY = ["certify", DATASET, "--environment", "default", ...WAIVER, "--yes"];

export const largeDataset: Benchmark = {
  description: "150,000 cases in one environment from import to pin, with half the cores taken",
  async run(folder) {
    const cases = Math.max(200, Math.ceil(150_000 * SCALE));
    const { root, groundseal } = await emptyWorkspace(folder);
    const [importCases = [], importRuns = []] = imports(folder, cases);
    // `start` makes the audit, since it always goes through Temporal and its heartbeats.
    const steps = Object.entries({
      "import cases": importCases,
      "approve plan": APPROVE,
      "import runs": importRuns,
      start: ["start", DATASET],
      resolve: correction(0),
      "start again": ["start", DATASET],
      certify: CERTIFY,
      "approve push": ["approve", "push", DATASET, "--yes"],
      verify: ["verify", DATASET],
    });
    const rivals = Array.from({ length: Math.ceil(availableParallelism() / 2) }, () =>
      spawn(process.execPath, ["--eval", `while (process.ppid === ${process.pid});`]),
    );
    const figures: Figure[] = [{ name: "size", value: cases, unit: "cases" }];
    const recorded = new Map<string, number>();
    let retries = 0;
    try {
      for (const [name, args] of steps) {
        const { seconds, mebibytes, stderr } = await watched(groundseal(...args), folder);
        say(`${name}: ${seconds.toFixed(0)} s, ${mebibytes.toFixed(0)} MiB`);
        recorded.set(name, kibibytesIn(join(root, "certifications")));
        retries += stderr.match(/Retrying/g)?.length ?? 0;
        figures.push(
          { name, value: seconds, unit: "s" },
          { name: `${name}, its largest process`, value: mebibytes, unit: "MiB", atMost: 1024 },
        );
      }
    } finally {
      for (const rival of rivals) rival.kill();
    }
    const added = (recorded.get("start again") ?? NaN) - (recorded.get("start") ?? NaN);
    return [
      ...figures,
      { name: "recorded for the correction", value: added, unit: "KiB", atMost: 20 },
      { name: "retries", value: retries, unit: "", atMost: 0 },
    ];
  },
};

/** From 0 up to 1, and the same in every run. */
function chance(...seed: (string | number)[]): number {
  return Number.parseInt(sha256(seed.join()).slice(0, 8), 16) / 2 ** 32;
}

function choiceOf(id: number, offset = 0): string {
  return CHOICES[(Math.floor(chance(id) * CHOICES.length) + offset) % CHOICES.length] ?? "";
}

/** Writes questions and five models' answers, and gives the commands that import them. */
function imports(folder: string, cases: number): string[][] {
  const questions = writeRows(join(folder, "cases.jsonl"), cases, (id) => ({
    id,
    input: [
      `Alert ${id} fired on a workstation. ${"Read what the sensor recorded of it. ".repeat(10)}`,
      "Which technique does it show?",
      ...CHOICES.map((letter, at) => `${letter}) Technique ${id + at} of the catalogue`),
    ].join("\n"),
    expected: choiceOf(id, id % WRONG_KEY_EVERY === 0 ? 1 : 0),
  }));
  const answers = writeRows(join(folder, "runs.jsonl"), cases * ACCURACIES.length, (index) => {
    const [id, model] = [index % cases, Math.floor(index / cases)];
    const isRight = chance(id, model) < (ACCURACIES[model] ?? 0);
    const offset = isRight ? 0 : 1 + Math.floor(chance(id, model, "wrong") * 3);
    return {
      case: id,
      variant: `model-${model}`,
      family: `family-${model}`,
      output: choiceOf(id, offset),
    };
  });
  return [
    ["import", "cases", questions, "--dataset", DATASET, "--check", "choice"],
    ["import", "runs", answers, "--dataset", DATASET],
  ];
}

function writeRows(file: string, count: number, rowAt: (index: number) => object): string {
  const descriptor = openSync(file, "w");
  for (let index = 0; index < count; index++)
    writeSync(descriptor, `${JSON.stringify(rowAt(index))}\n`);
  closeSync(descriptor);
  return file;
}

function correction(id: number): string[] {
  const why = ["--reason", "The catalogue says so.", "--source", "https://example.com/catalogue"];
  return ["resolve", DATASET, String(id), "--correct", choiceOf(id), ...why, "--yes"];
}

function kibibytesIn(folder: string): number {
  if (!existsSync(folder)) return 0;
  const entries = readdirSync(folder, { recursive: true, encoding: "utf8" });
  const files = entries.map((path) => statSync(join(folder, path))).filter((it) => it.isFile());
  return sum(files.map(({ size }) => size)) / 1024;
}

/** GNU time sees a command and its children. Temporal's server is nobody's child, so it is looked up. */
async function watched(
  { command, cwd, env }: Invocation,
  folder: string,
): Promise<{ seconds: number; mebibytes: number; stderr: string }> {
  const file = join(folder, "peak-memory");
  const start = performance.now();
  const child = spawn("time", ["--quiet", "--format=%M", `--output=${file}`, ...command], {
    cwd,
    env,
  });
  let kibibytes = 0;
  const timer = setInterval(() => (kibibytes = Math.max(kibibytes, ...peaksOfServers(cwd))), 500);
  const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  const [stdout, stderr] = await ended.finally(() => clearInterval(timer));
  assert.equal(child.exitCode, 0, `${command.join(" ")}\n${stdout}${stderr}`);
  const mebibytes = Math.max(kibibytes, Number(readFileSync(file, "utf8"))) / 1024;
  return { seconds: (performance.now() - start) / 1000, mebibytes, stderr };
}

function peaksOfServers(root: string): number[] {
  return readdirSync("/proc").flatMap((pid) => {
    try {
      if (!/^\d+$/.test(pid) || !readFileSync(`/proc/${pid}/cmdline`, "utf8").includes(root))
        return [];
      return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0);
    } catch {
      // It has ended meanwhile.
      return [];
    }
  });
}
