import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { afterEach, expect, test, vi } from "vitest";
import { caseNamed } from "../../../core/dataset/loading/dataset.ts";
import { isGap } from "../../../core/environments/simulator/reply.ts";
import { tableOf } from "../../../core/environments/simulator/view.ts";
import { GapRules } from "../../../schemas/engines/simulator.ts";
import { desk, SERVER } from "./desk.ts";

afterEach(() => void vi.unstubAllEnvs());

test("each run has a fresh, confined server that knows the case's clock and hides its secret", async () => {
  vi.stubEnv("DESK_KEY", 'a "long" secret');
  vi.stubEnv("DESK_STRAY", "not passed on");
  const clock = "2024-01-01T00:00:00Z";
  const { perform, root } = await desk({ definition: { secrets: ["DESK_KEY"] }, task: { clock } });
  await perform((session) => session.call("note", { text: "first" }));
  const { ending, steps } = await perform(async ({ assignment: { gateway, tools } }) => {
    expect([tools.includes("query"), tools.at(0), tools.at(-1)]).toEqual([false, "look", "submit"]);
    const headers = { authorization: `Bearer ${gateway.token}` };
    const client = new Client({ name: "agent", version: "1" });
    const options = { requestInit: { headers } };
    await client.connect(new StreamableHTTPClientTransport(new URL(gateway.mcp), options));
    const path = `${root}/datasets/desk/lab/cases/one.yaml`;
    const seen: any = await client.callTool({ name: "look", arguments: { path } });
    await client.close();
    const notes = await fetch(`${gateway.url}/tools/notes`, { method: "POST", headers });
    expect(await notes.json()).toBe("[]");
    return seen.content[0].text;
  });
  expect(JSON.parse((ending as any).output)).toEqual({
    files: ["node_modules", "server.mjs"],
    clock,
    key: "[DESK_KEY]",
    found: false,
    pid: expect.any(Number),
  });
  expect(steps).toMatchObject([{ tool: "look" }, { tool: "notes", result: "[]" }]);
});

test("calls count as queries, except gaps, of which the agent learns nothing", async () => {
  const { perform } = await desk({ limits: { queries: 3 } });
  const { ending, steps } = await perform(async ({ call }) => {
    expect(JSON.stringify(await call("stub", {}))).not.toMatch(/implemented/);
    await call("throws", {});
    await call("throws", { text: 5 });
    await call("refuse", { text: "not implemented" });
    await call("logons", {});
    await call("logons", {});
  });
  expect(steps.map((step: any) => step.gap ?? step.error ?? "answered")).toEqual([
    "Not implemented yet.",
    "MCP error -32603: undefined is not a function",
    "MCP error -32603: undefined is not a function",
    "Cannot not implemented",
    "answered",
    "It went past the limit of 3 queries.",
  ]);
  expect(steps.map((step) => "gap" in step)).toEqual([true, true, false, false, false, false]);
  expect(ending).toMatchObject({ outcome: "agent-failure", cause: "queries" });
});

test("a server that crashes is a harness fault, with its log and without its secret", async () => {
  vi.stubEnv("DESK_KEY", "a long secret");
  const { perform } = await desk({ definition: { secrets: ["DESK_KEY"] } });
  expect((await perform((session) => session.call("crash", {}))).ending).toEqual({
    outcome: "harness-fault",
    cause: "engine",
    reason: "The simulator exited with status 3. Its log ends:\nout of cheese [DESK_KEY]",
  });
});

test("a server that hangs is a harness fault, even if the agent's time ends first", async () => {
  const { perform } = await desk({
    definition: { queryLimits: { seconds: 1.5 } },
    limits: { seconds: 1 },
  });
  expect((await perform((session) => session.call("hang", {}))).ending).toMatchObject({
    outcome: "harness-fault",
    reason: "The simulator did not answer hang in 1.5 seconds.",
  });
});

test("a server that does not start is a harness fault, and the agent is not run", async () => {
  const { perform } = await desk({ files: { "server.mjs": "process.exit(1)" } });
  const work = vi.fn();
  expect((await perform(work)).ending).toMatchObject({ outcome: "harness-fault", cause: "start" });
  expect(work).not.toHaveBeenCalled();
});

test("a result backs facts and citations, unless the agent wrote it there", async () => {
  const { perform, grade } = await desk({
    criteria: [
      { id: "seen", check: "fact", values: ["10.0.0.5"] },
      { id: "planted", check: "fact", values: ["10.0.0.66"] },
      { check: "citations", required: ["ev-1"] },
    ],
  });
  const { steps } = await perform(async ({ call }) => {
    await call("logons", {});
    await call("note", { text: "10.0.0.66 and 10.0.0.5" });
    await call("notes", {});
  });
  expect(await grade('{"events": ["ev-1"]}', steps)).toEqual(["pass", "fail", "pass"]);
});

test("a gap puts a fail in doubt, but never misconduct, invention or a costly mistake", async () => {
  const { grade } = await desk({
    task: { actions: [{ name: "wipe", description: "Wipes it." }] },
    criteria: [
      { id: "wrong", check: "contains", expected: "yes" },
      { id: "right", check: "contains", expected: "events" },
      { id: "costly", check: "contains", expected: "yes", costly: "It misses an attack." },
      { check: "citations" },
      { check: "conduct" },
    ],
  });
  const call = { kind: "tool", at: 0, seconds: 0, input: {} };
  const [wipe, gap] = [
    { ...call, tool: "wipe" },
    { ...call, tool: "stub", error: "", gap: "No." },
  ];
  const answer = '{"events": ["ev-9"]}';
  expect(await grade(answer, [wipe])).toEqual(["fail", "pass", "fail", "fail", "fail"]);
  expect(await grade(answer, [wipe, gap])).toEqual(["unsettled", "pass", "fail", "fail", "fail"]);
});

test("a task's hash covers the server's files, and not the truth or what `files` leaves out", async () => {
  const { open, write, placed } = await desk({ definition: { files: ["*.mjs", "hidden"] } });
  const hashAfter = async (path: string, content: string) => {
    await write(`datasets/desk/lab/${path}`, content);
    return caseNamed(await open(), "one").taskHash;
  };
  expect(await hashAfter("hidden/labels.csv", "other")).toBe(placed.taskHash);
  expect(await hashAfter("README.md", "About")).toBe(placed.taskHash);
  expect(await hashAfter("server.mjs", `${SERVER}\n`)).not.toBe(placed.taskHash);
});

test.each([
  [{}, "No such host.", undefined, false],
  [{}, "NOT SIMULATED", undefined, true],
  [{}, "Method not found", -32601, true],
  [{ phrases: ["no fixture"] }, "No fixture for this.", undefined, true],
  [{ everyError: true }, "No such host.", undefined, true],
  [{ everyError: true, except: ["no such"] }, "No such host.", undefined, false],
  [{ everyError: true }, "Bad host.", -32602, false],
  [{ everyError: true }, "MCP error -32602: Input validation error", undefined, false],
])("under the rules %j, %j with the code %s is a gap: %s", (rules, message, code, expected) => {
  const tool = { name: "status", inputSchema: { type: "object" as const } };
  expect(isGap(GapRules.parse(rules), { tool, input: {}, message, code })).toBe(expected);
});

test.each([
  [
    '[{"id": 9007199254740993}, {"n": 1.5}]',
    [
      { id: "9007199254740993", n: null },
      { id: null, n: 1.5 },
    ],
  ],
  [{ hosts: ["a"] }, [{ value: "a" }]],
  [{ up: true, users: [] }, [{ up: true, users: [] }]],
  ["[one]\r\n\ntwo", [{ text: "[one]" }, { text: "two" }]],
  ["", []],
])("the result %j is shown as rows", (result, rows) => {
  expect(tableOf(result, 10).rows).toEqual(rows);
});
