import type { IncomingMessage, ServerResponse } from "node:http";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import { packageVersion } from "../../base/system.ts";
import type { AgentSession } from "./session.ts";

const IDENTITY = { name: "groundseal", version: packageVersion() };
/** Shared, since making one takes longer than serving a call. */
const jsonSchemaValidator = new AjvJsonSchemaValidator();

/** Serves one MCP request. There is no session to keep: the token names the run. */
export async function serveMcp(
  session: AgentSession,
  request: IncomingMessage,
  response: ServerResponse,
  body: unknown,
): Promise<void> {
  const { server } = new McpServer(IDENTITY, { capabilities: { tools: {} }, jsonSchemaValidator });
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: session.tools }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
    const { result, error } = await session.call(params.name, params.arguments ?? {});
    const text = error ?? (typeof result === "string" ? result : JSON.stringify(result));
    return { content: [{ type: "text", text }], isError: error !== undefined };
  });
  const transport = new StreamableHTTPServerTransport({ enableJsonResponse: true });
  response.on("close", () => void server.close());
  await server.connect(transport);
  await transport.handleRequest(request, response, body);
}
