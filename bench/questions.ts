import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { fileLog } from "../core/results/traces/find-logs.ts";
import { readTraces } from "../core/results/traces/formats/index.ts";
import { QUESTIONS } from "../core/results/traces/questions/index.ts";
import type { Benchmark, Figure } from "./benchmark.ts";
import { SCALE } from "./events.ts";
import { timed } from "./measure.ts";
import { DATASET, workspaceWith, type BenchWorkspace } from "./workspace.ts";

const TRACES = Math.ceil(15_000 * SCALE);
const [ROUNDS, CALLS, ROWS] = [4, 6, 25];
const TURNS = 5;

export const questions: Benchmark = {
  description: "each ready question over 15,000 graded traces, against parsing their log",
  async run(folder) {
    const file = join(folder, "log.jsonl");
    const { groundseal } = await gradedWorkspace(folder, file);
    const building = timed(groundseal("traces", "rebuild")).seconds;
    // The two sides take turns, so that both meet the same load.
    let parsing = Infinity;
    const best = new Map<string, number>();
    for (let turn = 0; turn < TURNS; turn++) {
      parsing = Math.min(parsing, await secondsToParse(file));
      for (const name of QUESTIONS.keys()) {
        const { seconds, stdout } = timed(groundseal("traces", "ask", name, "--json"));
        assert.notEqual((JSON.parse(stdout) as { rows: unknown[] }).rows.length, 0, name);
        best.set(name, Math.min(seconds, best.get(name) ?? Infinity));
      }
    }
    return [
      { name: "size", value: TRACES, unit: "runs" },
      { name: "building the catalog", value: building, unit: "s" },
      { name: "parsing the log", value: parsing, unit: "s" },
      ...[...best].flatMap(([name, seconds]): Figure[] => [
        { name, value: seconds, unit: "s" },
        { name: `parsing over ${name}`, value: parsing / seconds, unit: "×", atLeast: 20 },
      ]),
    ];
  },
};

/** Writes the log to `file`, imports it as the runs of a dataset, and grades them. */
async function gradedWorkspace(folder: string, file: string): Promise<BenchWorkspace> {
  const cases = Array.from({ length: Math.ceil(TRACES / ROUNDS) }, (_, task) => ({
    id: String(task),
    input: questionOf(task),
    expected: "malicious",
  }));
  const workspace = await workspaceWith(folder, cases);
  const { groundseal } = workspace;
  for (let index = 0; index < TRACES; index++)
    appendFileSync(file, `${JSON.stringify(trial(index))}\n`);
  timed(groundseal("approve", "plan", DATASET, "--yes"));
  timed(groundseal("import", "runs", file, "--dataset", DATASET, "--variant", "agent"));
  timed(groundseal("grade", DATASET, "--provisional"));
  return workspace;
}

function questionOf(task: number): string {
  return `Is alert ${task} harmful?`;
}

async function secondsToParse(file: string): Promise<number> {
  const start = performance.now();
  let answered = 0;
  for await (const { outcome } of readTraces(await fileLog(file), (warning) =>
    assert.fail(warning),
  )) {
    if (outcome === "answered") answered++;
  }
  assert.equal(answered, TRACES);
  return (performance.now() - start) / 1000;
}

/** A trial in τ-bench's shape. Some repeat a query, some meet an error, and some ask nothing. */
function trial(index: number): object {
  const task = Math.floor(index / ROUNDS);
  const calls = Array.from({ length: index % 50 === 1 ? 0 : CALLS }, (_, call) => {
    const [id, host] = [`call_${call}`, task * 10 + ((call + index) % (index % 20 ? 8 : 5))];
    const rows = Array.from({ length: ROWS }, (_, row) => ({
      host,
      row,
      process: "powershell.exe",
      user: `user-${host + row}`,
    }));
    const request = {
      name: "query",
      arguments: JSON.stringify({ sql: `FROM events WHERE host = ${host}` }),
    };
    return [
      {
        role: "assistant",
        content: null,
        tool_calls: [{ id, type: "function", function: request }],
      },
      {
        role: "tool",
        tool_call_id: id,
        content: host % 17 ? JSON.stringify(rows) : "Error: no such host",
      },
    ];
  });
  const traj = [
    { role: "system", content: "Follow the triage policy. ".repeat(240) },
    { role: "user", content: questionOf(task) },
    ...calls.flat(),
    { role: "assistant", content: index % 3 ? "It is malicious." : "It is benign." },
  ];
  return { task_id: task, trial: index % ROUNDS, reward: index % 3 ? 1 : 0, traj };
}
