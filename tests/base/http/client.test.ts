import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, it, onTestFinished } from "vitest";
import { exchange, exchangeWithRetries, isTimeout } from "../../../core/base/http/client.ts";
import { retryAfterSecondsIn } from "../../../core/base/http/retries.ts";

const REQUEST = { headers: {}, maxBytes: 100 };
const QUICKLY = { attempts: 3, firstWaitSeconds: 0.001, longestWaitSeconds: 60 };

async function serving(answer: (response: ServerResponse, count: number) => unknown) {
  const paths: (string | undefined)[] = [];
  const server = createServer((request, response) => answer(response, paths.push(request.url)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  return { paths, url: new URL(`http://127.0.0.1:${(server.address() as AddressInfo).port}/a?b`) };
}

it("hands back a redirect, and does not follow it", async () => {
  const { url, paths } = await serving((it) => it.writeHead(307, { location: "/other" }).end());
  expect((await exchangeWithRetries(url, REQUEST, QUICKLY)).status).toBe(307);
  expect(paths).toEqual(["/a?b"]);
});

it("leaves a reply as soon as it is too long, though it never ends", async () => {
  const { url } = await serving((it) => it.write("x".repeat(101)));
  expect(await exchange(url, REQUEST)).toMatchObject({ status: 200, body: undefined });
});

it("takes no half of a reply for the whole", async () => {
  const { url } = await serving((it) => it.write("half", () => it.destroy()));
  await expect(exchange(url, REQUEST)).rejects.toThrow("closed");
});

it("tells its own time limit from the caller's signal", async () => {
  const { url } = await serving((it) => it.write("slow"));
  await expect(exchange(url, { ...REQUEST, seconds: 0.05 })).rejects.toSatisfy(isTimeout);
  const aborted = exchange(url, { ...REQUEST, seconds: 60, signal: AbortSignal.abort() });
  await expect(aborted).rejects.toMatchObject({ name: "AbortError" });
});

it("asks again after a lost connection and a busy status", async () => {
  const { url } = await serving((it, count) =>
    count === 1 ? it.destroy() : it.writeHead(count === 2 ? 503 : 200).end(`reply ${count}`),
  );
  expect((await exchangeWithRetries(url, REQUEST, QUICKLY)).body).toBe("reply 3");
});

it("waits for a Retry-After in place of its back-off, and gives the last reply", async () => {
  const { url, paths } = await serving((it) => it.writeHead(429, { "retry-after": "0" }).end());
  const slowly = { attempts: 3, firstWaitSeconds: 3600, longestWaitSeconds: 3600 };
  expect((await exchangeWithRetries(url, REQUEST, slowly)).status).toBe(429);
  expect(paths).toHaveLength(3);
});

it("sees an attempt to its end after the signal, and makes no other", async () => {
  for (const status of [200, 503]) {
    const stop = new AbortController();
    const { url, paths } = await serving((it) => {
      stop.abort();
      it.writeHead(status).end();
    });
    const ended = await exchangeWithRetries(url, REQUEST, { ...QUICKLY, signal: stop.signal }).then(
      (reply) => reply.status,
      (error: unknown) => (error as Error).name,
    );
    expect([ended, paths.length]).toEqual([status === 200 ? 200 : "AbortError", 1]);
  }
});

it("reads a Retry-After as seconds or as a date", () => {
  const inAnHour = new Date(Date.now() + 3_600_000).toUTCString();
  expect(retryAfterSecondsIn(inAnHour)).toBeCloseTo(3600, -2);
  expect(["7", "Fri, 31 Dec 1999 23:59:59 GMT", "", "soon"].map(retryAfterSecondsIn)).toEqual([
    7,
    0,
    undefined,
    undefined,
  ]);
});
