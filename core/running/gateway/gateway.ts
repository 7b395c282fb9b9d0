import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { isIPv6, type AddressInfo } from "node:net";
import type { Settings } from "../../../schemas/settings.ts";
import { GroundsealError, messageOf } from "../../base/errors.ts";
import { readSettings } from "../../base/workspace/settings.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { gatewayAddress } from "./address.ts";
import { callTool } from "./call-tool.ts";
import type { Door, Gateway } from "./door.ts";
import { Pacer } from "./pace.ts";
import { serve, type Guest } from "./routes.ts";
import { toolsFor } from "./tools.ts";
import { Visit } from "./visit.ts";

/** One server for all runs of this process. A token tells whose call it is. */
export async function openGateway(workspace: Workspace): Promise<Gateway> {
  const guests = new Map<string, Guest>();
  const pacers = new Map<string, Pacer>();
  const server = createServer((request, response) => void serve(guests, request, response));
  // Closing an idle connection would race with an agent's next call on it.
  server.keepAliveTimeout = 0;
  const url = await listen(server, (await readSettings(workspace)).gateway);

  return {
    async admit(admission, run) {
      const { pace, signal } = admission;
      signal?.throwIfAborted();
      const pacer = pacers.get(pace.key) ?? new Pacer(pace, () => workspace.store());
      pacers.set(pace.key, pacer);

      const token = randomBytes(24).toString("hex");
      const visit = new Visit(admission, pacer);
      const door = doorOf(visit, server, url, token);
      const cancel = (): void => visit.abandon(signal?.reason);
      guests.set(token, { visit, door });
      signal?.addEventListener("abort", cancel);
      try {
        return await visit.conduct(async () => run(door));
      } finally {
        guests.delete(token);
        signal?.removeEventListener("abort", cancel);
      }
    },
    async close() {
      const closed = new GroundsealError("interrupted", "The gateway closed.", "Run it again.");
      for (const { visit } of guests.values()) visit.abandon(closed);
      const closing = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closing;
    },
  };
}

function doorOf(visit: Visit, server: Server, url: string, token: string): Door {
  const { input, clock, limits } = visit.admission;
  const tools = toolsFor(visit.admission);
  return {
    assignment: {
      version: 1,
      input,
      ...(clock !== undefined && { clock }),
      limits,
      tools: tools.map(({ name }) => name),
      gateway: gatewayAddress(url, token),
    },
    tools: tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })),
    queryTools: tools.filter(({ isQuery }) => isQuery).map(({ name }) => name),
    signal: visit.signal,
    call: (tool, toolInput) => visit.attend(callTool(visit, tools, tool, toolInput)),
    record: (step) => visit.record(step),
    submitted: () => visit.submitted,
    excuse: (wait) => visit.excuse(wait),
    accept: (connection) => void server.emit("connection", connection),
  };
}

async function listen(server: Server, { host, port, url }: Settings["gateway"]): Promise<string> {
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    throw new GroundsealError(
      "io-failed",
      `The gateway cannot listen on ${host}:${port}: ${messageOf(error)}`,
      "Check `gateway` in groundseal.yaml.",
    );
  }
  const bound = (server.address() as AddressInfo).port;
  return url?.replace(/\/+$/, "") ?? `http://${isIPv6(host) ? `[${host}]` : host}:${bound}`;
}
