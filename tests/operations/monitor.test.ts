import { expect, onTestFinished, test } from "vitest";
import { startMonitor } from "../../temporal/monitoring/monitor.ts";
import { temporaryWorkspace } from "../support/workspace.ts";
import { readiness, scrape } from "./scrape.ts";

async function monitored() {
  const { workspace } = await temporaryWorkspace();
  const stopping = new AbortController();
  const options = { address: { host: "127.0.0.1", port: 0 }, slots: 3, stopping: stopping.signal };
  const monitor = await startMonitor(workspace, options);
  onTestFinished(monitor.close);
  return { ...monitor, options, stopping };
}

test("a worker is ready only while it polls a server that answers", async () => {
  const { url, markPolling, stopping } = await monitored();
  expect(await readiness(url)).toMatchObject({ status: 503, state: "starting" });
  markPolling(() => Promise.reject(new Error("postgres://secret")));
  expect(await readiness(url)).toEqual({
    status: 503,
    ready: false,
    state: "polling",
    store: true,
    temporal: false,
  });
  markPolling(() => Promise.resolve());
  expect(await readiness(url)).toMatchObject({ status: 200, ready: true });
  stopping.abort();
  expect(await readiness(url)).toMatchObject({ status: 503, state: "draining" });
  expect((await fetch(`${url}/healthz`)).status).toBe(200);
});

test("calls are counted by purpose, and one of unknown price is not taken as free", async () => {
  const { url, workspace } = await monitored();
  const store = await workspace.store();
  for (const usd of [0.25, 0.5, undefined])
    await store.charge({ dataset: "private-name", purpose: "judge", usd });
  const { text, values } = await scrape(url);
  expect(values).toMatchObject({
    "model_calls_total/judge": 3,
    "model_calls_total/run": 0,
    "spend_dollars_total/judge": 0.75,
    "unpriced_calls_total/judge": 1,
    slots: 3,
  });
  expect(text).not.toContain("private-name");
  expect(await store.spending()).toEqual({ usd: 0.75, unpricedCalls: 1 });
});

test("a port that is taken is a clear error", async () => {
  const { url, workspace, options } = await monitored();
  const address = { ...options.address, port: Number(new URL(url).port) };
  await expect(startMonitor(workspace, { ...options, address })).rejects.toMatchObject({
    code: "usage",
    message: expect.stringContaining("EADDRINUSE"),
  });
});
