import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import { isIPv6, type AddressInfo } from "node:net";
import type { Registry } from "prom-client";
import type { Readiness } from "../../schemas/monitoring.ts";
import { GroundsealError, messageOf } from "../../core/base/errors.ts";

export interface Address {
  host: string;
  /** With 0, any free one. */
  port: number;
}

interface Sources {
  readiness: () => Promise<Readiness>;
  registry: Registry;
}

interface Reply {
  status: number;
  body: string;
  type?: string;
}

export async function serveEndpoints(
  { host, port }: Address,
  sources: Sources,
): Promise<{ url: string; close: () => Promise<void> }> {
  const server = createServer((request, response) => {
    void replyTo(request, sources)
      .catch((): Reply => ({ status: 500, body: "The worker could not tell.\n" }))
      .then(({ status, body, type = "text/plain" }) => {
        response.writeHead(status, { "content-type": type, allow: "GET, HEAD" }).end(body);
      });
  });
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    throw new GroundsealError(
      "usage",
      `The worker cannot be monitored on port ${port} of ${host}: ${messageOf(error)}`,
      "Give --monitor a free port, on an address of this machine.",
    );
  }
  return {
    url: `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}

async function replyTo(
  { method, url = "" }: IncomingMessage,
  { readiness, registry }: Sources,
): Promise<Reply> {
  if (method !== "GET" && method !== "HEAD") return { status: 405, body: "Use GET.\n" };
  switch (url.split("?")[0]) {
    case "/healthz":
      return { status: 200, body: "ok\n" };
    case "/readyz": {
      const found = await readiness();
      const body = `${JSON.stringify(found)}\n`;
      return { status: found.ready ? 200 : 503, body, type: "application/json" };
    }
    case "/metrics":
      return { status: 200, body: await registry.metrics(), type: registry.contentType };
    default:
      return { status: 404, body: "There are /healthz, /readyz and /metrics.\n" };
  }
}
