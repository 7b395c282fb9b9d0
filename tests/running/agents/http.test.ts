import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { costOfSteps } from "../../../core/running/runs.ts";
import { Assignment } from "../../../schemas/assignment.ts";
import { variantWorkspace } from "./variants.ts";

type Behaviour = (response: ServerResponse, task: Assignment) => unknown;

const replying = (status: number, body: object | string) => (response: ServerResponse) =>
  response.writeHead(status).end(typeof body === "string" ? body : JSON.stringify(body));

async function service(behave: Behaviour, version = "1") {
  const server = createServer(async (request, response) => {
    if (request.method === "GET") replying(200, { version })(response);
    else await behave(response, Assignment.parse(await json(request)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const { load, run } = await variantWorkspace();
  const http = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  return { server, run, agent: await load({ family: "f", http, agentVersion: "1" }) };
}

test("a service gets the task, uses the gateway and answers", async () => {
  const { agent, run } = await service(async (response, { gateway }) => {
    const headers = { authorization: `Bearer ${gateway.token}` };
    const described = await fetch(`${gateway.url}/tools/describe`, { method: "POST", headers });
    replying(200, { version: "1", answer: [described.status] })(response);
  });
  await agent.preflight();
  const finished = await run(agent);
  expect(finished).toMatchObject({
    ending: { outcome: "answered", output: "[200]" },
    steps: [{ tool: "describe" }],
  });
  expect(costOfSteps(finished.steps, agent), "Its model calls are not seen.").toBeUndefined();
});

test.each<[string, string, string, Behaviour]>([
  ["another version", "harness-fault", "version", replying(200, { version: "2", answer: "a" })],
  ["a proxy's 503", "harness-fault", "connection", replying(503, "no upstream")],
  ["a dropped connection", "harness-fault", "connection", (response) => response.destroy()],
  ["a reply cut short", "harness-fault", "connection", (it) => it.write("{", () => it.destroy())],
  ["the agent's own 503", "agent-failure", "crash", replying(503, { version: "1" })],
  ["a 500", "agent-failure", "crash", replying(500, "Traceback")],
  ["no answer", "agent-failure", "no-answer", replying(200, { version: "1", answer: null })],
  ["a flood", "agent-failure", "output", replying(200, "x".repeat(8 << 20))],
])("%s makes a %s (%s)", async (_, outcome, cause, behave) => {
  const { agent, run } = await service(behave);
  expect((await run(agent)).ending).toMatchObject({ outcome, cause });
});

test("a service that never replies runs out of time", async () => {
  const { agent, run } = await service(() => undefined);
  const { ending } = await run(agent, { limits: { seconds: 0.1 } });
  expect(ending).toMatchObject({ outcome: "agent-failure", cause: "time" });
});

test("a service that is redeployed, reports no version or is down stops the batch", async () => {
  const { agent, run, server } = await service(replying(200, { answer: "a" }), "2");
  await expect(agent.preflight()).rejects.toThrow(
    "reports version 2, and variants/mine.yaml declares 1",
  );
  await expect(run(agent)).rejects.toThrow("status 200 and no version");
  await once(server.close(), "close");
  await expect(agent.preflight()).rejects.toThrow("cannot be reached");
});
