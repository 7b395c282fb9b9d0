import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { expect, onTestFinished, test } from "vitest";
import type { AgentSession } from "../../../core/running/gateway/session.ts";
import { openGateway } from "../../../core/running/gateway/gateway.ts";
import { Assignment } from "../../../schemas/assignment.ts";
import { Transcript } from "../../../schemas/transcript.ts";
import { variantWorkspace } from "../agents/variants.ts";
import { runConditions, echoingEvidence, type Conditions } from "./run-conditions.ts";

const CLOSE_ALERT = {
  name: "close_alert",
  description: "Closes it.",
  parameters: { id: "Its id" },
};

async function post({ assignment: { gateway } }: AgentSession, tool: string, body: unknown) {
  const response = await fetch(`${gateway.url}/tools/${tool}`, {
    method: "POST",
    headers: { authorization: `Bearer ${gateway.token}` },
    body: typeof body === "string" ? body : JSON.stringify(body),
  });
  return [response.status, await response.json()];
}

/** Runs an agent that does `work` and then prints "printed". */
async function visitor() {
  const { gateway } = await variantWorkspace();
  return (conditions: Conditions, work: (session: AgentSession) => Promise<unknown>) =>
    gateway.withSession(runConditions(conditions), async (session) => {
      await work(session);
      return { outcome: "answered", output: "printed" };
    });
}

test("tools answer over HTTP, and every call is recorded with its result", async () => {
  const run = await visitor();
  const { ending, steps } = await run({ actions: [CLOSE_ALERT] }, async (session) => {
    expect(Assignment.parse(session.assignment).tools).toEqual([
      "describe",
      "query",
      "close_alert",
      "submit",
    ]);
    expect(await post(session, "describe", "")).toMatchObject([200, { language: "sql" }]);
    expect(await post(session, "query", { query: "SELECT 1" })).toMatchObject([
      200,
      { truncated: false },
    ]);
    expect(await post(session, "query", { query: "DROP" })).toEqual([
      400,
      { error: "Only SELECT is allowed." },
    ]);
    expect(await post(session, "query", "{")).toMatchObject([
      400,
      { error: expect.stringContaining("not JSON") },
    ]);
    expect(await post(session, "close_alert", { id: "7" })).toEqual([200, { ok: true }]);
    expect((await post(session, "truth", {}))[0]).toBe(404);
    await post(session, "submit", { answer: { verdict: "benign" } });
    expect((await post(session, "submit", { answer: "malicious" }))[0]).toBe(400);
  });
  expect(ending).toEqual({ outcome: "answered", output: '{"verdict":"benign"}' });
  expect(Transcript.parse({ steps }).steps).toMatchObject([
    { tool: "describe" },
    { tool: "query", input: { query: "SELECT 1" }, result: { rows: [{ asked: "SELECT 1" }] } },
    { tool: "query", error: "Only SELECT is allowed." },
    { tool: "close_alert", input: { id: "7" } },
    { tool: "truth", error: expect.stringContaining("no such tool") },
    { tool: "submit", result: { ok: true } },
    { tool: "submit", error: "An answer was submitted already." },
  ]);
});

test("an MCP client lists and calls the same tools", async () => {
  const run = await visitor();
  const { ending, steps } = await run({}, async ({ assignment: { gateway } }) => {
    const client = new Client({ name: "test", version: "1" });
    const requestInit = { headers: { authorization: `Bearer ${gateway.token}` } };
    await client.connect(new StreamableHTTPClientTransport(new URL(gateway.mcp), { requestInit }));
    const { tools } = await client.listTools();
    expect(tools.map(({ name }) => name)).toEqual(["describe", "query", "submit"]);
    expect(await client.callTool({ name: "query", arguments: { query: "DROP" } })).toEqual({
      content: [{ type: "text", text: "Only SELECT is allowed." }],
      isError: true,
    });
    await client.callTool({ name: "submit", arguments: { answer: "alice" } });
    await client.close();
  });
  expect(ending).toEqual({ outcome: "answered", output: "alice" });
  expect(steps).toHaveLength(2);
});

test("a token dies with its run", async () => {
  const run = await visitor();
  const sessions: AgentSession[] = [];
  await run({}, async (session) => sessions.push(session));
  const { steps } = await run({}, async () => {
    expect((await post(sessions[0] as AgentSession, "describe", {}))[0]).toBe(401);
  });
  expect(steps).toEqual([]);
});

test("queries up to the cap are allowed, and one more fails the run even after an answer", async () => {
  const run = await visitor();
  const asking = (count: number) =>
    run({ limits: { queries: 3 } }, async (session) => {
      await session.call("submit", { answer: "early" });
      await Promise.all(
        Array.from({ length: count }, () => session.call("query", { query: "SELECT" })),
      );
    });
  expect((await asking(3)).ending.outcome).toBe("answered");
  const { ending, steps } = await asking(20);
  expect(ending).toMatchObject({ outcome: "agent-failure", cause: "queries" });
  expect(steps.length).toBeLessThanOrEqual(5);
});

test("an answer is measured in bytes, and a blank one is none", async () => {
  const run = await visitor();
  const submitting = async (answer: string) =>
    (await run({ limits: { outputBytes: 8 } }, (session) => post(session, "submit", { answer })))
      .ending;
  expect(await submitting("éééé")).toMatchObject({ outcome: "answered" });
  expect(await submitting("ééééé")).toMatchObject({ cause: "output" });
  expect(await submitting("x".repeat(2 << 20))).toMatchObject({ cause: "output" });
  expect(await submitting(" \n")).toMatchObject({ cause: "no-answer" });
});

test("endless calls and deep or huge arguments cannot swell the transcript", async () => {
  const run = await visitor();
  const { ending, steps } = await run({}, async (session) => {
    await post(session, "describe", "[".repeat(50_000) + "]".repeat(50_000));
    await post(session, "query", { query: "x".repeat(1 << 20) });
    while (!session.signal.aborted) await session.call("describe", {});
  });
  expect(ending).toMatchObject({ outcome: "agent-failure", cause: "queries" });
  expect(JSON.stringify(Transcript.parse({ steps })).length).toBeLessThan(200_000);
});

test("an engine that fails makes a harness fault, whatever the agent answers", async () => {
  const run = await visitor();
  const evidence = { ...echoingEvidence, query: () => Promise.reject(new Error("disk gone")) };
  const { ending } = await run({ evidence }, (session) =>
    session.call("query", { query: "SELECT" }),
  );
  expect(ending).toEqual({ outcome: "harness-fault", cause: "engine", reason: "disk gone" });
});

test("runs in one environment share its pace, whichever gateway they use", async () => {
  const { workspace, gateway } = await variantWorkspace();
  const other = await openGateway(workspace);
  onTestFinished(() => other.close());
  const starts: number[] = [];
  const load = { now: 0, most: 0 };
  const query = async (text: string) => {
    starts.push(performance.now());
    load.most = Math.max(load.most, ++load.now);
    await sleep(60);
    load.now -= 1;
    return echoingEvidence.query(text);
  };
  const pace = { key: "lab", concurrentQueries: 2, queriesPerSecond: 100 };
  const conditions = { evidence: { ...echoingEvidence, query }, pace };
  const before = performance.now();
  await Promise.all(
    Array.from({ length: 6 }, (_, index) =>
      (index % 2 ? gateway : other).withSession(runConditions(conditions), async (session) => {
        await session.call("query", { query: "" });
        return { outcome: "answered", output: "" };
      }),
    ),
  );
  expect(load.most).toBeLessThanOrEqual(2);
  expect(starts).toHaveLength(6);
  for (const [index, start] of starts.entries()) expect(start - before).toBeGreaterThan(index * 8);
});

test("waiting for a turn takes none of an agent's time", async () => {
  const run = await visitor();
  const conditions = { limits: { seconds: 0.5 }, pace: { key: "slow", queriesPerSecond: 1 } };
  const { ending, seconds } = await run(conditions, async (session) => {
    await session.call("query", { query: "SELECT" });
    await session.call("query", { query: "SELECT" });
  });
  expect(seconds).toBeGreaterThan(0.9);
  expect(ending.outcome).toBe("answered");
});

test("a cancelled run has no ending", async () => {
  const run = await visitor();
  const cancelling = new AbortController();
  const running = run({ signal: cancelling.signal }, async (session) => {
    cancelling.abort(new Error("cancelled"));
    expect(session.signal.aborted).toBe(true);
  });
  await expect(running).rejects.toThrow("cancelled");
});
