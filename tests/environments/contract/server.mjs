// The contract's events behind a real MCP server. Its argument is the folder that holds the SDK.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const load = createRequire(`${process.argv[2]}/`);
const { McpServer } = load("@modelcontextprotocol/sdk/server/mcp.js");
const { StdioServerTransport } = load("@modelcontextprotocol/sdk/server/stdio.js");
const { z } = load("zod");

const now = process.env.GROUNDSEAL_CLOCK;
// Kept as text, since parsing would round the ids.
let lines = readFileSync("evidence/events.ndjson", "utf8")
  .split("\n")
  .filter((line) => line && Date.parse(JSON.parse(line).time) <= Date.parse(now));

const text = (said) => ({ content: [{ type: "text", text: said }] });
const server = new McpServer({ name: "lab", version: "1.0.0" });
server.registerTool("events", { inputSchema: { note: z.string().optional() } }, ({ note }) =>
  text(`[${lines.filter((line) => !note || JSON.parse(line).note === note).join()}]`),
);
server.registerTool("now", {}, () => text(JSON.stringify({ now })));
server.registerTool("forget", {}, () => {
  lines = [];
  return text(`Forgotten, with the key ${process.env.LAB_KEY}.`);
});
await server.connect(new StdioServerTransport());
