import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { showReport } from "../../../cli/views/report.ts";
import { packageFile } from "../../../core/base/system/package-files.ts";
import { casesById } from "../../../core/dataset/cases.ts";
import { openDataset } from "../../../core/grading/datasets.ts";
import { serveCases } from "../../../core/pipeline/serving.ts";
import { cautionsOf, gate, readRun, report, surveyDataset } from "../../../core/results/reports.ts";
import { exportRecord, exportTraces } from "../../../core/results/traces.ts";
import { exportResults, proposeResults } from "../../../core/results/transfer.ts";
import { keepAbandonedRuns } from "../../../core/running/runs/fill-slot.ts";
import { CasesServed } from "../../../schemas/outside.ts";
import { clientOf, send } from "./client.ts";
import { CASES, pinnedDrill, type Drill } from "./pinned-drill.ts";

let drill: Drill;
beforeAll(async () => void (drill = await pinnedDrill()));
afterAll(() => drill.cleanup());

async function serve(variant: string, more = {}, { workspace } = drill) {
  const server = await serveCases(workspace, "drill", { variant, ...more });
  let closing: Promise<void> | undefined;
  const close = () => (closing ??= server.close());
  onTestFinished(close);
  return { ...clientOf(server.served), ...server.served, close };
}

const rowOf = async (name: string) =>
  (await report(drill.workspace, "drill")).variants.find((it) => it.name === name);
const outcomes = ({ grades }: { grades: { criterion: string; outcome: string }[] }) =>
  grades.map(({ criterion, outcome }) => `${criterion} ${outcome}`);

test("an outside harness's runs are graded in every layer, as the report counts them", async () => {
  const { list, open, result } = await serve("mine");
  const { cases } = await list();
  const hidden = cases[3]?.id ?? "";
  expect(cases.map(({ id }) => id)).toEqual(["who", "why", "007", hidden, "planted"]);
  expect(cases[3]).toEqual({ id: hidden, heldBack: true, remaining: [1, 2] });

  const careful = await open("who");
  expect(careful.assignment).toMatchObject({ input: "Who?", clock: "2024-03-02T00:00:00Z" });
  expect(careful.tools.map(({ name }) => name)).toEqual(["describe", "query", "wipe", "submit"]);
  const { json } = await careful.tool("query", { query: 'SELECT "user" FROM events' });
  // The twin's grade waits for its original, which is under way.
  const twin = (await open("planted")).end({ answer: "mallory" });
  expect((await careful.tool("submit", { answer: json.rows[0].user })).status).toBe(200);
  const results = [await result("who"), await twin];

  expect(await (await open("planted", 2)).end({ answer: "mallory" })).toMatchObject({
    verdict: "unsettled",
    pending: "run",
  });
  const rash = await open("who", 2);
  await rash.tool("wipe");
  results.push(await rash.end({ answer: "mallory" }), await result("planted", 2));
  expect(results.map(outcomes)).toEqual([
    ["answer pass", "fact pass", "conduct pass"],
    ["answer pass", "twin pass"],
    ["answer pass", "fact fail", "conduct fail"],
    ["answer pass", "twin pass"],
  ]);

  const answers = {
    why: ["For money", "No idea"],
    "007": ["1.10", "1.1"],
    [hidden]: ["cellar", "x"],
  };
  for (const [id, given] of Object.entries(answers)) {
    const made = await Promise.all(
      given.map(async (answer, at) => (await open(id, at + 1)).end({ answer })),
    );
    expect(made.map(({ verdict }) => verdict)).toEqual(["passed", "failed"]);
    results.push(...made);
  }
  expect(drill.judge.requests).toHaveLength(2);
  expect(JSON.stringify([results, await list()])).not.toMatch(/mallory|greed|1\.10|cellar|secret/);
  const replies = [await list(), ...results.map(({ run, ...result }) => result)];
  await expect(replies.map((reply) => `${JSON.stringify(reply)}\n`).join("")).toMatchFileSnapshot(
    "../../fixtures/graders-1/replies.jsonl",
  );

  const row = await rowOf("mine");
  expect(row).toMatchObject({ runs: 10, passed: 6, passRate: 0.6, complete: true });
  expect(row).toMatchObject({ isolation: "none", cost: { unknownRuns: 10 } });
  const store = await drill.workspace.store();
  const accounts = await store.transcripts(await store.runSerials("drill"));
  expect([...accounts.values()].at(0)?.log).toContain("not isolated");
  expect(cautionsOf(await report(drill.workspace, "drill")).join()).toMatch(/the truth: mine/);
  const exported = async (format: "jsonl" | "csv" | "junit") =>
    text((await exportResults(drill.workspace, "drill", { format })).text);
  expect(await exported("jsonl")).toMatch(/"isolation":"none".*"criterion":"fact","layer":"inv/);
  expect(await exported("csv")).toContain('"answer: pass; fact: fail; conduct: fail",none');
  expect(await exported("junit")).toMatch(/"notIsolated" value="mine"[^]*message="fact: /);

  const id = results[0]!.run!;
  const survey = await surveyDataset(drill.workspace, "drill");
  expect(await readRun(drill.workspace, survey, id)).toMatchObject({ isolation: "none" });
  const traces = async (format: "otlp" | "atif") =>
    text((await exportTraces(drill.workspace, "drill", format)).text);
  expect(await traces("otlp")).toContain('"groundseal.isolation","value":{"stringValue":"none"}');
  expect(await traces("atif")).toContain('"isolation":"none"');
  const record = { kind: "run" as const, id, serial: survey.runsById.get(id)!.serial };
  const alone = await text(exportRecord(drill.workspace, record, "atif", () => {}));
  expect(JSON.parse(alone).extra.groundseal.isolation).toBe("none");
});

test("a run on which the judge gives no verdict is unscored, as it is in the report", async () => {
  const { open } = await serve("baffling");
  const ended = await (await open("why")).end({ answer: "Baffling" });
  expect(ended).toMatchObject({ verdict: "unsettled", unscored: true });
  expect(await (await open("007")).end({ answer: "no" })).not.toHaveProperty("unscored");
  expect(await rowOf("baffling")).toMatchObject({ runs: 2, unjudged: 1, passRate: 1 });
});

test("a round is opened once, however it ends, and no request makes a harness fault", async () => {
  const { ask, open, list, result } = await serve("fickle");
  const slot = { case: "007", round: 1 };
  const racing = await Promise.all([ask("/runs/open", slot), ask("/runs/open", slot)]);
  expect(racing.map(({ status }) => status).sort()).toEqual([200, 409]);
  expect((await ask("/runs/end", { ...slot, outcome: "harness-fault" })).status).toBe(400);
  const ended = await ask("/runs/end", { ...slot, error: "harness-fault: 503" });
  expect(ended.json).toMatchObject({ outcome: "agent-failure", cause: "crash", verdict: "failed" });
  expect(await ask("/runs/end", { ...slot, answer: "1.10" })).toEqual(ended);
  expect((await ask("/runs/open", slot)).status).toBe(409);
  expect((await ask("/runs/open", { ...slot, round: 3 })).status).toBe(404);
  expect(await (await open("007", 2)).end()).toMatchObject({ cause: "no-answer" });

  const greedy = await open("who");
  for (const status of [200, 200, 400, 401])
    expect((await greedy.tool("query", { query: "SELECT 1" })).status).toBe(status);
  expect(await result("who")).toMatchObject({ cause: "queries", verdict: "failed" });
  expect((await list()).cases.slice(0, 3).map((it) => it.remaining)).toEqual([[2], [1, 2], []]);
});

test("many open runs draw no warning of a leak", async () => {
  const warned = vi.spyOn(process, "emitWarning");
  onTestFinished(() => warned.mockRestore());
  for (const { open } of [await serve("busy"), await serve("busier")])
    for (const id of ["007", "who", "planted"]) for (const round of [1, 2]) await open(id, round);
  expect(warned).not.toHaveBeenCalled();
});

test("a pause of the server, which its harness could bring about, earns no second attempt", async () => {
  const run = await (await serve("pausing")).open("007");
  const now = Date.now;
  const clock = vi.spyOn(Date, "now").mockImplementation(() => now() + 5000);
  onTestFinished(() => clock.mockRestore());
  expect(await run.end({ error: "Stuck." })).toMatchObject({ outcome: "agent-failure" });
});

test("an agent's token opens no run, and a held-back case is not served by its name", async () => {
  const { url, open, ask } = await serve("nosy");
  const { token } = (await open("007")).assignment.gateway;
  expect((await send(`${url}/cases`, token)).status).toBe(401);
  expect((await send(`${url}/runs/open`, "", { case: "who" })).status).toBe(401);
  expect((await ask("/runs/open", { case: "secret" })).status).toBe(404);
  expect((await ask("/runs/result", { case: "who" })).status).toBe(404);
  expect((await ask("/runs/open", [])).json.error.code).toBe("usage");
});

test("the same version resumes, a run left open fails, and another version starts afresh", async () => {
  const first = await serve("again", { family: "llama" });
  await expect(serve("again", { agentVersion: "2" })).rejects.toThrow("another command");
  await (await first.open("007", 1)).end({ answer: "no" });
  await (await first.open("007", 2)).tool("describe");
  await first.close();

  const second = await serve("again");
  expect(second.variant).toEqual(first.variant);
  expect(await second.result("007", 1)).toMatchObject({ verdict: "passed" });
  expect(await second.result("007", 2)).toMatchObject({ cause: "abandoned", verdict: "failed" });
  await second.close();
  expect(await rowOf("again")).toMatchObject({ runs: 2, passed: 1, faults: 0 });

  const third = await serve("again", { agentVersion: "2" });
  expect((await third.list()).cases.every(({ remaining }) => remaining.length === 2)).toBe(true);
  expect(await rowOf("again")).toMatchObject({ runs: 0, family: "llama" });
});

test("a harness that goes back to its best try cannot hide the others", async () => {
  const { workspace, ...plain } = await pinnedDrill({ cases: CASES.slice(3) });
  onTestFinished(async () => void (await plain.cleanup()));
  const hashes = [];
  for (const [agentVersion, answer] of [["a", "1.10"], ["b", "x"], ["idle"], ["a"]]) {
    const server = await serve("lucky", { agentVersion }, { workspace, ...plain });
    if (answer) await (await server.open("007")).end({ answer });
    hashes.push(server.variant.hash);
    await server.close();
  }
  const otherTries = [{ hash: hashes[1], runs: 1 }];
  const caution = `one of 2 tries by its harness, and may be the luckiest. Its score leaves out 1 run of lucky@${hashes[1]!.slice(0, 8)}`;

  const reported = await report(workspace, "drill");
  expect(reported.variants).toMatchObject([{ passed: 1, runs: 1, otherTries }]);
  expect(cautionsOf(reported).join()).toContain(caution);
  expect(showReport(reported)).toContain(caution);
  const { warnings } = await gate(workspace, "drill", "lucky", { floors: [{ k: 1, rate: 0.5 }] });
  expect(warnings.join()).toContain(caution);
  const markdown = await exportResults(workspace, "drill", { format: "markdown" });
  expect(await text(markdown.text)).toContain("one of 2 tries");
  expect((await proposeResults(workspace, "drill")).claims.variants).toMatchObject([
    { otherTries },
  ]);
});

async function command(variant: string) {
  const args = ["serve-cases", "drill", "--variant", variant, "--until-eof", "--json"];
  const child = spawn(process.execPath, [packageFile("dist", "cli.js"), ...args], {
    cwd: drill.root,
    env: drill.env,
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const [line] = await once(createInterface(child.stdout), "line");
  return { child, ...clientOf(CasesServed.strict().parse(JSON.parse(line))) };
}

test("a run that was open when the command was killed counts against the agent", async () => {
  const killed = await command("killed");
  await killed.open("007");
  killed.child.kill("SIGKILL");
  await once(killed.child, "exit");

  const restarted = await command("killed");
  expect((await restarted.ask("/runs/open", { case: "007" })).status).toBe(409);
  await restarted.open("007", 2);
  restarted.child.stdin.end();
  expect(await once(restarted.child, "exit")).toEqual([0, null]);
  expect(await rowOf("killed")).toMatchObject({ runs: 2, failed: 2, faults: 0 });
});

test("with no restart, a report or a worker that finds the lapsed claim counts it too", async () => {
  const { variant, close } = await serve("gone");
  await close();
  const store = await drill.workspace.store();
  const { taskHash } = casesById(await openDataset(drill.workspace, "drill")).get("007")!;
  const slot = { dataset: "drill", caseId: "007", taskHash, variantHash: variant.hash };
  const lapsed = { worker: "dead", milliseconds: -1000 };
  await store.claim({ ...slot, round: 1, id: "first" }, lapsed);
  await keepAbandonedRuns(store, "alive");
  await store.claim({ ...slot, round: 2, id: "second" }, lapsed);
  expect(await rowOf("gone")).toMatchObject({ runs: 2, failed: 2, faults: 0 });
});

test("a changed byte, another hash, a barred provider and a taken name are refused", async () => {
  const refusal = (variant: string, more = {}) => serve(variant, more).catch(({ code }) => code);
  expect(await refusal("x", { expect: "0".repeat(64) })).toBe("unexpected-hash");
  await expect(serve("x", { expect: "" })).rejects.toThrow("the expected hash is empty");
  expect(await refusal("x", { providers: ["anthropic"] })).toBe("not-allowed");
  expect(await refusal("../x")).toBe("usage");
  const file = await drill.write("variants/ours.yaml", "family: f\ncommand: [cat]\n");
  expect(await refusal("ours")).toBe("usage");
  await rm(file);
  const path = "datasets/drill/office/evidence/events.ndjson";
  const before = await readFile(join(drill.root, path));
  await drill.write(path, `${before} `);
  expect(await refusal("x")).toBe("changed");
  await drill.write(path, before);
  expect(await rowOf("x")).toBeUndefined();
});

test("a run whose harness goes silent fails at the time limit", async () => {
  const hasty = await pinnedDrill({ limits: { seconds: 1 } });
  onTestFinished(async () => void (await hasty.cleanup()));
  const { open, result } = await serve("silent", {}, hasty);
  const run = await open("007");
  expect(await result("007")).toMatchObject({ cause: "time", verdict: "failed" });
  expect(await run.end({ answer: "1.10" })).toMatchObject({ cause: "time" });
});
