import assert from "node:assert/strict";
import { appendFile, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { Report } from "../schemas/report.ts";
import type { Benchmark, Figure } from "./benchmark.ts";
import { SCALE } from "./events.ts";
import { timed, timedWithMemory } from "./measure.ts";
import { DATASET, workspaceWith } from "./workspace.ts";

const RUNS = Math.ceil(1500 * SCALE);
const BYTES = 1_000_000;
const CALLS = 10;

/** Writes a run of 1 MB as one record of a file. */
type RecordOf = (id: number) => object;

const SOURCES: Record<string, RecordOf> = { answers: savedAnswer, messages: messageList };

export const largeRuns: Benchmark = {
  description: "1,500 runs of 1 MB through import, grade, report and export, in a 512 MB heap",
  async run(folder) {
    const figures: Figure[] = [{ name: "size", value: RUNS, unit: "runs" }];
    for (const [source, recordOf] of Object.entries(SOURCES)) {
      figures.push(...(await measure(join(folder, source), source, recordOf)));
      await rm(join(folder, source), { recursive: true });
    }
    return figures;
  },
};

async function measure(folder: string, source: string, recordOf: RecordOf): Promise<Figure[]> {
  const cases = Array.from({ length: RUNS }, (_, id) => ({
    id,
    input: questionOf(id),
    expected: "malicious",
  }));
  const { groundseal } = await workspaceWith(folder, cases);
  timed(groundseal("approve", "plan", DATASET, "--yes"));
  const [file, archive] = [join(folder, "runs.jsonl"), join(folder, "archive.jsonl")];
  for (const { id } of cases) await appendFile(file, `${JSON.stringify(recordOf(id))}\n`);

  const figures: Figure[] = [];
  const step = (name: string, ...args: string[]): string => {
    const invocation = groundseal(name, ...args);
    const env = { ...invocation.env, NODE_OPTIONS: "--max-old-space-size=512" };
    const { seconds, mebibytes, stdout } = timedWithMemory({ ...invocation, env });
    figures.push(
      { name: `${source}: ${name}`, value: seconds, unit: "s" },
      { name: `${source}: ${name}, peak memory`, value: mebibytes, unit: "MiB" },
    );
    return stdout;
  };
  step("import", "runs", file, "--dataset", DATASET);
  step("grade", DATASET, "--provisional");
  const { variants } = Report.parse(JSON.parse(step("report", DATASET, "--provisional", "--json")));
  assert.equal(variants[0]?.passed, Math.ceil(RUNS / 2));
  step("export", "runs", DATASET, "--output", archive);
  assert.ok((await stat(archive)).size > RUNS * BYTES);
  return figures;
}

function questionOf(id: number): string {
  return `Is alert ${id} harmful?`;
}

function verdictOf(id: number): string {
  return `It is ${id % 2 ? "benign" : "malicious"}.`;
}

function savedAnswer(id: number): object {
  const output = verdictOf(id).padStart(BYTES, `Event ${id} was read. `);
  return { case: id, variant: "wordy", output };
}

/** Its bulk is in the results of its tool calls, as an agent's is. */
function messageList(id: number): object {
  const calls = Array.from({ length: CALLS }, (_, page) => {
    const request = { name: "events", arguments: JSON.stringify({ alert: id, page }) };
    const content = "".padEnd(BYTES / CALLS, `Event ${id} is on page ${page}. `);
    return [
      {
        role: "assistant",
        tool_calls: [{ id: `call_${page}`, type: "function", function: request }],
      },
      { role: "tool", tool_call_id: `call_${page}`, content },
    ];
  });
  const messages = [
    { role: "user", content: questionOf(id) },
    ...calls.flat(),
    { role: "assistant", content: verdictOf(id) },
  ];
  return { case: id, variant: "curious", messages };
}
