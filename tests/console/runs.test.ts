import { appendFile, readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openDataset } from "../../core/grading/loading/load.ts";
import { caseNamed } from "../../core/dataset/loading/dataset.ts";
import { importRuns } from "../../core/results/importing/import-runs.ts";
import { exportTraces } from "../../core/results/traces.ts";
import { sha256 } from "../../core/base/system/hash.ts";
import type { RunOutcome } from "../../schemas/run.ts";
import type { Step } from "../../schemas/transcript.ts";
import { checkpointsOf } from "../support/checkpoints.ts";
import { importQuiz } from "../support/small-dataset.ts";
import { temporaryWorkspace } from "../support/workspace.ts";
import { consoleIn } from "./support.ts";

const dataset = "quiz";

async function quiz(plan = "") {
  const place = await temporaryWorkspace();
  await importQuiz(place);
  await appendFile(join(place.root, "datasets/quiz/plan.yaml"), plan);
  await checkpointsOf(place).pass({ kind: "plan" });
  const { call } = await consoleIn(place);

  /** Alpha's second round of n1, stored as the gateway would. */
  async function addRun(outcome: RunOutcome, steps: Step[]) {
    const store = await place.workspace.store();
    const { caseId, taskHash } = caseNamed(await openDataset(place.workspace, dataset), "n1");
    const alpha = (await store.variants(dataset)).find(({ name }) => name === "alpha")!;
    const slot = { caseId, taskHash, variantHash: alpha.hash, round: 2 };
    const claim = { ...slot, id: outcome, dataset };
    const run = { ...slot, id: sha256(outcome), outcome, output: "", outputHash: sha256("") };
    await store.claim(claim, { worker: "test", milliseconds: 60_000 });
    await store.settleClaim(claim, run, { version: 1, steps, cause: "outage" });
    return run.id;
  }
  return { call, addRun };
}

test("runs are filtered and paged, and a new fault shows among them with no grades", async () => {
  const { call, addRun } = await quiz();
  const list = async (filter: object) => {
    const { total, items } = await call("GET /api/runs", { dataset, ...filter });
    return [total, ...items.map((run) => `${run.case} ${run.variant}`)];
  };
  expect(await list({ offset: 1, limit: 2 })).toEqual([8, "n1 beta", "n2 alpha"]);
  expect(await list({ verdict: "failed" })).toEqual([3, "n2 beta", "s1 alpha", "s1 beta"]);
  expect(await list({ environment: "south", variant: "beta" })).toEqual([2, "s1 beta", "s2 beta"]);
  expect(await list({ case: "2", variant: "alpha" })).toEqual([2, "n2 alpha", "s2 alpha"]);

  expect(await list({ by: "environment", value: "north", variant: "beta" })).toEqual([
    2,
    "n1 beta",
    "n2 beta",
  ]);

  const id = await addRun("harness-fault", []);
  expect(await call("GET /api/runs", { dataset, verdict: "fault" })).toMatchObject({
    items: [{ id }],
    verdicts: { passed: 5, failed: 3, fault: 1 },
    provisional: true,
  });
  expect(await call("GET /api/run", { dataset, id })).toMatchObject({
    cause: "outage",
    grades: [],
  });
});

test("a run has its task, answer and grades, and a held-back one needs its case's whole id", async () => {
  const { call } = await quiz("heldBack: [s1]\n");
  for (const part of [undefined, "s", "1"]) {
    const { items } = await call("GET /api/runs", { dataset, case: part });
    expect(items.map((run) => run.case)).not.toContain("s1");
  }
  const { id } = (await call("GET /api/runs", { dataset, case: "s1" })).items[0]!;
  expect(await call("GET /api/run", { dataset, id })).toMatchObject({
    isHeldBack: true,
    task: { text: "First southern question" },
    output: { text: "no" },
    grades: [{ key: "yes", grade: { outcome: "fail", answer: "no" }, canLabel: false }],
    calls: null,
  });
  await expect(call("GET /api/run", { dataset, id: "gone" })).rejects.toThrow(/no such run/);
});

test("a transcript is paged and cut to size, and an unknown cost is not taken for zero", async () => {
  const { call, addRun } = await quiz();
  const timed = { at: 0, seconds: 1 };
  const rows = Array.from({ length: 1000 }, (_, n) => ({ n, note: n ? "x".repeat(900) : null }));
  const columns = ["n", "note"].map((name) => ({ name, type: "ANY" }));
  const id = await addRun("answered", [
    { kind: "model", ...timed, model: "m", inputTokens: 7, outputTokens: 3, costUsd: 0.5 },
    {
      kind: "tool",
      ...timed,
      tool: "query",
      input: { query: "FROM t" },
      result: { columns, rows, truncated: false },
    },
    { kind: "model", ...timed, model: "m", text: "y".repeat(50_000) },
  ]);
  expect((await call("GET /api/run", { dataset, id })).calls).toEqual({
    tools: 1,
    models: 2,
    tokens: 10,
    unmetered: 1,
    spend: { usd: 0.5, unpriced: 1 },
  });
  const steps = await call("GET /api/run/steps", { dataset, id, offset: 1 });
  expect(steps.items).toMatchObject([
    {
      input: { text: "FROM t" },
      table: { totalRows: 1000, rows: expect.arrayContaining([["0", null]]) },
    },
    { text: { omitted: 42_000 } },
  ]);
  expect(JSON.stringify(steps).length).toBeLessThan(25_000);
});

test("a label joins the judge's examples, shows on its own run, and can be corrected", async () => {
  const place = await temporaryWorkspace();
  const criteria = [
    { id: "sound", check: "judge", criterion: "It is sound.", onlyWithJudge: true },
  ];
  const only = { id: "c", task: { input: "Why?" }, truth: { criteria } };
  await place.write("datasets/quiz/plan.yaml", "goal: g\nenvironments: [e]\ncouncil: none\n");
  await place.write("datasets/quiz/e/cases/all.jsonl", JSON.stringify(only));
  const file = await place.write(
    "../runs.csv",
    "case,variant,round,output\nc,v,1,poor\nc,v,2,good\n",
  );
  await importRuns(place.workspace, { file, dataset });
  await checkpointsOf(place).pass({ kind: "plan" });
  const { call } = await consoleIn(place);
  const [first, id] = (await call("GET /api/runs", { dataset })).items.map((run) => run.id);
  const givenTo = async (id = "") => (await call("GET /api/run", { dataset, id })).grades[0]?.given;

  const request = { dataset, id: id!, criterion: "sound" };
  await call("POST /api/run/label", { ...request, label: "fail" });
  const corrected = await call("POST /api/run/label", { ...request, label: "pass" });
  expect(corrected).toMatchObject({ was: "fail", examples: 1 });
  expect(await givenTo(id)).toEqual({ label: "pass", labelledBy: place.signer.name });
  expect(await givenTo(first)).toBeUndefined();
  const example = JSON.parse(await readFile(join(place.root, corrected.file), "utf8"));
  expect(example).toMatchObject({ output: "good", label: "pass" });
});

test("an imported conversation keeps every turn, in the console and in an export", async () => {
  const place = await temporaryWorkspace();
  await importQuiz(place);
  const lookUp = { id: "1", function: { name: "look_up", arguments: "{}" } };
  const messages = [
    { role: "user", content: "First northern question" },
    { role: "assistant", content: "How far north?" },
    { role: "user", content: "Past Oslo." },
    { role: "assistant", tool_calls: [lookUp] },
    { role: "tool", tool_call_id: "1", content: "cold" },
    { role: "assistant", content: "yes" },
    { role: "user", content: "Thanks." },
  ];
  const lines = [1, 2].map((round) =>
    JSON.stringify({ case: "n1", model: "chat", round, messages }),
  );
  const file = await place.write("../chat.jsonl", lines.join("\n"));
  await importRuns(place.workspace, { file, dataset });
  await checkpointsOf(place).pass({ kind: "plan" });
  const { call } = await consoleIn(place);

  const runs = (await call("GET /api/runs", { dataset, variant: "chat" })).items;
  expect(runs).toHaveLength(2);
  for (const { id } of runs) {
    const { items } = await call("GET /api/run/turns", { dataset, id });
    expect(items.map((turn) => (turn.kind === "tool" ? turn.tool : turn.text?.text))).toEqual([
      ...["First northern question", "How far north?", "Past Oslo."],
      ...[undefined, "look_up", "yes", "Thanks."],
    ]);
    expect(items.flatMap(({ at, seconds }) => at ?? seconds ?? [])).toEqual([]);
  }

  const said: string[][] = [];
  for await (const line of (await exportTraces(place.workspace, dataset, "atif")).text) {
    const steps: any[] = JSON.parse(line).steps;
    said.push(steps.filter(({ source }) => source === "user").map(({ message }) => message));
  }
  expect(said).toHaveLength(10);
  expect(said.at(-1)).toEqual(["First northern question", "Past Oslo.", "Thanks."]);
});
