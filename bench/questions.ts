import assert from "node:assert/strict";
import { appendFile } from "node:fs/promises";
import { join } from "node:path";
import { fileLog } from "../core/traces/file-log.ts";
import { readTraces } from "../core/traces/formats/index.ts";
import { QUESTIONS } from "../core/traces/questions/index.ts";
import { ingestLog } from "../core/traces/storage/sources.ts";
import { openWorkspace } from "../core/workspace/workspace.ts";
import type { Benchmark, Figure } from "./benchmark.ts";
import { SCALE } from "./events.ts";
import { timed } from "./measure.ts";
import { emptyWorkspace } from "./workspace.ts";

const TRACES = Math.ceil(15_000 * SCALE);
const [ROUNDS, CALLS, ROWS] = [4, 6, 25];
const TURNS = 3;

export const questions: Benchmark = {
  description: "each ready question over 15,000 traces, against parsing their log",
  async run(folder) {
    const { root, groundseal } = await emptyWorkspace(folder);
    const file = join(folder, "log.jsonl");
    for (let index = 0; index < TRACES; index++)
      await appendFile(file, `${JSON.stringify(trial(index))}\n`);
    const workspace = await openWorkspace(root);
    await ingestLog(await workspace.store(), await fileLog(file), "messages");
    await workspace.close();
    const building = timed(groundseal("traces", "rebuild")).seconds;
    const parsing = await secondsToParse(file);
    const asked = [...QUESTIONS.keys()].flatMap((name): Figure[] => {
      const turns = Array.from({ length: TURNS }, () =>
        timed(groundseal("traces", "ask", name, "--json")),
      );
      assert.notEqual(
        (JSON.parse(turns[0]?.stdout ?? "") as { rows: unknown[] }).rows.length,
        0,
        name,
      );
      const seconds = Math.min(...turns.map((turn) => turn.seconds));
      return [
        { name, value: seconds, unit: "s" },
        { name: `parsing over ${name}`, value: parsing / seconds, unit: "×", atLeast: 20 },
      ];
    });
    return [
      { name: "size", value: TRACES, unit: "runs" },
      { name: "building the catalog", value: building, unit: "s" },
      { name: "parsing the log", value: parsing, unit: "s" },
      ...asked,
    ];
  },
};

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
    { role: "user", content: `Is alert ${task} harmful?` },
    ...calls.flat(),
    { role: "assistant", content: "It is malicious." },
  ];
  return { task_id: task, trial: index % ROUNDS, reward: index % 3 ? 1 : 0, traj };
}
