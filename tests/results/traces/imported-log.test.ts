import { join } from "node:path";
import { expect, it } from "vitest";
import { report } from "../../../core/results/scores/score.ts";
import { sha256 } from "../../../core/base/system/hash.ts";
import { openSqlite } from "../../../core/base/system/sqlite.ts";
import { exactCase, PROVISIONAL, quiz } from "../../grading/graded-dataset.ts";

const CASE = exactCase("door", "yes");

function logLine(trial: number, table: string, answer: string): string {
  const request = { name: "query", arguments: JSON.stringify({ table }) };
  const traj = [
    { role: "user", content: CASE.task.input },
    { role: "assistant", tool_calls: [{ id: "c", function: request }] },
    { role: "tool", tool_call_id: "c", content: "[1, 2]" },
    { role: "assistant", content: answer },
  ];
  return JSON.stringify({ task_id: "door", trial, reward: 1, traj });
}

it("follows a logged run from its ingestion to its grade, as one row", async () => {
  const { cli, write, workspace, root } = await quiz([CASE]);
  const logged = [logLine(0, "badges", "yes"), logLine(1, "weather", "no")];
  const log = `${logged.join("\n")}\n`;
  const file = await write("../log.jsonl", log);

  await cli("traces", "ingest", file);
  expect((await cli("traces", "show", "door/2")).stdout).toContain('{"table":"weather"}');

  await cli("import", "runs", file, "--dataset", "quiz", "--variant", "alpha");
  await report(workspace, "quiz", PROVISIONAL);
  const sql = `SELECT runs.name, source, runs.place, arguments, row_count, graded_by, grades.outcome
    FROM runs LEFT JOIN tool_calls USING (run) LEFT JOIN grades USING (run) ORDER BY round`;
  const common = { source: sha256(log), row_count: 2, graded_by: "groundseal" };
  expect((await cli("traces", "sql", sql, "--json")).json.rows).toMatchObject([
    { ...common, name: "alpha/door/1", place: "line 1", outcome: "pass" },
    { ...common, name: "alpha/door/2", place: "line 2", outcome: "fail" },
  ]);

  const { json } = await cli("traces", "db", "quiz/alpha/door/2", "--json");
  const database = openSqlite(join(root, json.file));
  const column = (query: string) => database.prepare(query).pluck().all();
  expect(column("SELECT bytes FROM source ORDER BY start").join("").trim()).toBe(logged[1]);
  expect(column("SELECT verdict FROM runs")).toEqual(["failed"]);
  expect(column("SELECT content ->> 'result' FROM ledger WHERE kind = 'tool'")).toEqual(["[1, 2]"]);
  database.close();
}, 60_000);
