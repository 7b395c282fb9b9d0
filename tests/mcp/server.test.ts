import { appendFile } from "node:fs/promises";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, it, onTestFinished } from "vitest";
import { listDisputes } from "../../core/audit/disputes/list-disputes.ts";
import { importRuns } from "../../core/results/importing/import-runs.ts";
import { packageFile } from "../../core/base/system/package-files.ts";
import { QUESTIONS } from "../../core/results/traces/questions/index.ts";
import { checkpointsOf } from "../support/checkpoints.ts";
import { importQuiz } from "../support/small-dataset.ts";
import { temporaryWorkspace } from "../support/workspace.ts";

const HIDDEN = /\bs1\b|First southern/;

it("answers a real client, changes nothing, and shows a held-back case through no tool", async () => {
  const made = await temporaryWorkspace();
  const { workspace, root, write, git } = made;
  await importQuiz(made, "case,alpha,beta\nn1,no,no\nn2,no,no\ns1,no,no\ns2,no,no\n");
  // The second copy is a duplicate, so no run claims its trace.
  const messages = [
    { role: "user", content: "First southern question" },
    {
      role: "assistant",
      tool_calls: [{ id: "c", function: { name: "find", arguments: '{"q":"First southern"}' } }],
    },
    { role: "assistant", content: "no" },
  ];
  const file = await write(
    "../log.jsonl",
    `${JSON.stringify({ id: "sample-7", model: "gamma", messages })}\n`.repeat(2),
  );
  await importRuns(workspace, { dataset: "quiz", file });
  await appendFile(join(root, "datasets/quiz/plan.yaml"), "heldBack: [s1]\n");
  await checkpointsOf(made).pass({ kind: "plan" });
  expect(JSON.stringify(await listDisputes(workspace, "quiz"))).toMatch(HIDDEN);
  await git("add", "-A");
  const before = await git("status", "--porcelain");

  const client = new Client({ name: "test", version: "1" });
  const args = [packageFile("dist", "cli.js"), "-C", root, "mcp"];
  await client.connect(new StdioClientTransport({ command: process.execPath, args }));
  onTestFinished(() => client.close());
  const call = async (name: string, input: Record<string, unknown> = {}, isError = false) => {
    const reply = await client.callTool({ name, arguments: input });
    const [{ text }] = reply.content as [{ text: string }];
    expect(reply.isError ?? false, text).toBe(isError);
    expect(text).not.toMatch(HIDDEN);
    return isError ? text : (JSON.parse(text) as unknown);
  };

  const { tools } = await client.listTools();
  expect(tools.map(({ annotations }) => annotations?.readOnlyHint)).toEqual(Array(6).fill(true));
  const dataset = "quiz";
  expect(await call("datasets")).toEqual({ datasets: [dataset] });
  expect(await call("status", { dataset })).toMatchObject({ stage: "working" });
  expect(await call("disputes", { dataset, all: true })).toMatchObject({
    disputes: [{ case: "n1" }],
  });
  expect(await call("disputes", { dataset, case: "s1" })).toEqual(
    await call("disputes", { dataset, case: "none" }),
  );
  expect(await call("results", { dataset, provisional: true })).toMatchObject({ cases: 4 });
  expect(await call("results", { dataset }, true)).toContain("set `provisional`");
  expect(await call("traces_sql", { sql: "SELECT count(*) AS runs FROM runs" })).toMatchObject({
    rows: [{ runs: 6 }],
  });
  for (const table of ["runs", "tool_calls", "grades", "case_queries"])
    await call("traces_sql", { sql: `SELECT * FROM ${table}` });
  for (const question of QUESTIONS.keys()) await call("traces_ask", { question });
  await call("traces_sql", { sql: "DELETE FROM runs" }, true);
  expect(await git("status", "--porcelain")).toBe(before);

  await write("datasets/quiz/south/cases/s1.yaml", "id: s1\n");
  await call("status", { dataset }, true);
  expect(await call("traces_ask", { question: "cost" })).toMatchObject({
    rows: [],
    warnings: [expect.stringContaining("grades of dataset quiz are left out")],
  });
}, 120_000);
