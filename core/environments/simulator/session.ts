import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import {
  CallToolResultSchema,
  ListToolsResultSchema,
  McpError,
  type Implementation,
  type Tool,
} from "@modelcontextprotocol/sdk/types.js";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import { messageOf } from "../../base/errors.ts";
import { isObject } from "../../base/data.ts";
import { packageVersion } from "../../base/system.ts";
import { plural } from "../../base/values.ts";
import type { Simulation } from "../engine/engine.ts";
import { invalid, withProcess, type Server } from "./launch.ts";
import { refusalReply, replyOf, type Reply } from "./reply.ts";
import { ServerTransport } from "./transport.ts";

export interface Session extends Simulation {
  identity: Implementation | undefined;
}

const IDENTITY = { name: "groundseal", version: packageVersion() };
/** Shared, since making one takes longer than a call. */
const jsonSchemaValidator = new AjvJsonSchemaValidator();
const START_SECONDS = 60;
const MAX_TOOLS = 1000;
/** What MCP allows, and an address can hold as it is. */
const TOOL_NAME = /^(?!\.+$)[\w.-]{1,100}$/;
/** The SDK's own timer never fires, so that its error cannot be taken for a server's. */
const NO_TIMEOUT = { timeout: 2 ** 31 - 1 };

/** Starts a server for `work`, and stops it however that ends. */
export function withSession<Result>(
  server: Server,
  work: (session: Session) => Promise<Result>,
): Promise<Result> {
  return withProcess(server, async (process) => {
    const transport = new ServerTransport(process);
    const client = new Client(IDENTITY, { jsonSchemaValidator });
    try {
      const tools = await inTime(transport, START_SECONDS, "start", greet(client, transport));
      requireUsable(server, tools);
      return await work(sessionOf(server, client, transport, tools));
    } finally {
      await client.close();
    }
  });
}

async function greet(client: Client, transport: ServerTransport): Promise<Tool[]> {
  const tools: Tool[] = [];
  try {
    await client.connect(transport, NO_TIMEOUT);
    if (!client.getServerCapabilities()?.tools) return [];
    let cursor: string | undefined;
    do {
      const request = { method: "tools/list", params: { cursor } } as const;
      const page = await client.request(request, ListToolsResultSchema, NO_TIMEOUT);
      tools.push(...page.tools);
      cursor = page.nextCursor;
    } while (cursor && tools.length <= MAX_TOOLS);
    return tools;
  } catch (error) {
    throw transport.failure(transport.end ?? `failed to start: ${messageOf(error)}`);
  }
}

function requireUsable(server: Server, tools: readonly Tool[]): void {
  if (tools.length === 0) throw invalid(server, "the server has no tools");
  if (tools.length > MAX_TOOLS)
    throw invalid(server, `the server has over ${plural(MAX_TOOLS, "tool")}`);
  const names = tools.map(({ name }) => name);
  for (const [position, name] of names.entries()) {
    if (names.indexOf(name) < position) throw invalid(server, `the server has two tools ${name}`);
    if (TOOL_NAME.test(name)) continue;
    const rule = "up to 100 letters, digits, '_', '-' and '.'";
    throw invalid(server, `the name of the server's tool ${JSON.stringify(name)} must be ${rule}`);
  }
  const unknown = server.settings.writes.find((name) => !names.includes(name));
  if (unknown !== undefined) throw invalid(server, `writes: the server has no tool ${unknown}`);
}

function sessionOf(
  { settings, queryLimits }: Server,
  client: Client,
  transport: ServerTransport,
  tools: readonly Tool[],
): Session {
  const calls: Promise<unknown>[] = [];

  async function ask(tool: Tool, input: Record<string, unknown>): Promise<Reply> {
    try {
      const request = {
        method: "tools/call",
        params: { name: tool.name, arguments: input },
      } as const;
      const result = await client.request(request, CallToolResultSchema, NO_TIMEOUT);
      return replyOf(settings.gaps, { tool, input }, result);
    } catch (error) {
      if (transport.end !== undefined) throw transport.failure(transport.end);
      if (!(error instanceof McpError)) throw transport.failure(`gave ${tool.name} no MCP result`);
      return refusalReply(settings.gaps, { tool, input, message: error.message, code: error.code });
    }
  }

  return {
    identity: client.getServerVersion(),
    tools: tools.map(({ name, description = "", inputSchema }) => ({
      name,
      description,
      inputSchema: inputSchema as Simulation["tools"][number]["inputSchema"],
    })),
    async call(name, input, signal) {
      const tool = tools.find((offered) => offered.name === name);
      if (!tool)
        return { error: `There is no such tool. Use ${tools.map((it) => it.name).join(", ")}.` };
      if (!isObject(input)) {
        return { error: "The arguments must be a JSON object." };
      }
      signal?.throwIfAborted();
      const call = inTime(transport, queryLimits.seconds, `answer ${name}`, ask(tool, input));
      calls.push(call);
      const reply = await unlessAborted(call, signal);
      const writes = tool.annotations?.readOnlyHint === false || settings.writes.includes(name);
      return writes ? { ...reply, writes } : reply;
    },
    async settle() {
      await Promise.all(calls);
    },
  };
}

function inTime<Value>(
  transport: ServerTransport,
  seconds: number,
  deed: string,
  doing: Promise<Value>,
): Promise<Value> {
  return new Promise((resolve, reject) => {
    const expire = (): void =>
      reject(transport.failure(`did not ${deed} in ${plural(seconds, "second")}`));
    const timer = setTimeout(expire, Math.min(seconds * 1000, NO_TIMEOUT.timeout));
    doing.finally(() => clearTimeout(timer)).then(resolve, reject);
  });
}

/** The call goes on, so that `settle` can tell a slow server from one that hangs. */
function unlessAborted<Value>(call: Promise<Value>, signal?: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal?.reason as Error);
    signal?.addEventListener("abort", abort);
    call.finally(() => signal?.removeEventListener("abort", abort)).then(resolve, reject);
  });
}
