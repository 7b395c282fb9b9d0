import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { isIPv6, type AddressInfo } from "node:net";
import type { Settings } from "../../../schemas/settings.ts";
import { GroundsealError, messageOf } from "../../base/errors.ts";
import { Pacer } from "../../base/store.ts";
import { readSettings, type Workspace } from "../../base/workspace.ts";
import { gatewayAddress, type AgentSession, type Gateway } from "./session.ts";
import { callTool, toolsFor } from "./tools.ts";
import { serve, type Caller } from "./routes.ts";
import { ActiveRun } from "./active-run.ts";

/** One server for all runs of this process. A token tells whose call it is. */
export async function openGateway(
  workspace: Workspace,
  address?: Settings["gateway"],
): Promise<Gateway> {
  const callers = new Map<string, Caller>();
  const pacers = new Map<string, Pacer>();
  const server = createServer((request, response) => void serve(callers, request, response));
  // Closing an idle connection would race with an agent's next call on it.
  server.keepAliveTimeout = 0;
  const url = await listen(server, address ?? (await readSettings(workspace)).gateway);

  return {
    async withSession(conditions, agent) {
      const { pace, signal } = conditions;
      signal?.throwIfAborted();
      const pacer = pacers.get(pace.key) ?? new Pacer(pace, () => workspace.store());
      pacers.set(pace.key, pacer);

      const token = randomBytes(24).toString("hex");
      const run = new ActiveRun(conditions, pacer, () => workspace.store());
      const session = sessionOf(run, server, url, token);
      const cancel = (): void => run.abandon(signal?.reason);
      callers.set(token, { run, session });
      signal?.addEventListener("abort", cancel);
      try {
        return await run.supervise(async () => agent(session));
      } finally {
        callers.delete(token);
        signal?.removeEventListener("abort", cancel);
      }
    },
    async close() {
      const closed = new GroundsealError("interrupted", "The gateway closed.", "Run it again.");
      for (const { run } of callers.values()) run.abandon(closed);
      const closing = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closing;
    },
  };
}

function sessionOf(run: ActiveRun, server: Server, url: string, token: string): AgentSession {
  const { input, clock, limits } = run.conditions;
  const tools = toolsFor(run.conditions);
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
    signal: run.signal,
    call: (tool, toolInput) => run.track(callTool(run, tools, tool, toolInput)),
    record: (step) => run.record(step),
    submitted: () => run.submitted,
    submission: run.submission,
    offClock: (wait) => run.offClock(wait),
    patience: run.patience,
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
