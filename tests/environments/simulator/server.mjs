// A server made with the official SDK, with a tool for each way to behave.
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const text = (said) => ({ content: [{ type: "text", text: said }] });
const json = (value) => text(JSON.stringify(value));
const notes = [];
const tools = {
  look: ({ path = "" }) =>
    json({
      files: readdirSync(".").sort(),
      clock: process.env.GROUNDSEAL_CLOCK,
      key: process.env.DESK_KEY,
      stray: process.env.DESK_STRAY,
      found: existsSync(path),
      pid: process.pid,
    }),
  note: ({ text: said }) => {
    writeFileSync("left-behind", "");
    notes.push({ id: `note-${notes.length + 1}`, text: said });
    return json(notes);
  },
  notes: () => json(notes),
  logons: () => ({ content: [], structuredContent: { rows: [{ id: "ev-1", ip: "10.0.0.5" }] } }),
  refuse: ({ text: said = "" }) => ({ ...text(`Cannot ${said}`), isError: true }),
  stub: () => ({ ...text("Not implemented yet."), isError: true }),
  throws: () => {
    throw new Error("undefined is not a function");
  },
  crash: () => {
    process.stderr.write(`out of cheese ${process.env.DESK_KEY}\n`);
    process.exit(3);
  },
  hang: () => new Promise(() => undefined),
  ...(process.env.EXTRA && { [process.env.EXTRA]: () => text("") }),
};

const inputSchema = { type: "object", properties: { text: { type: "string" } } };
const listed = Object.keys(tools).map((name) => ({ name, inputSchema }));
const identity = { name: "desk", version: "1" };
const server = new Server(identity, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, ({ params }) =>
  params?.cursor ? { tools: listed.slice(2) } : { tools: listed.slice(0, 2), nextCursor: "rest" },
);
server.setRequestHandler(CallToolRequestSchema, ({ params }) =>
  tools[params.name](params.arguments),
);
process.stdout.write("Starting up.\n");
await server.connect(new StdioServerTransport());
