// An endpoint product as an MCP server. Each run has its own, so what one run isolates is its own.
import { readFileSync } from "node:fs";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const now = Date.parse(process.env.GROUNDSEAL_CLOCK);
const processes = JSON.parse(readFileSync("evidence/processes.json", "utf8")).filter(
  ({ time }) => Date.parse(time) <= now,
);
const isolated = new Set();

const text = (said) => ({ content: [{ type: "text", text: said }] });
const server = new McpServer({ name: "edr", version: "1.0.0" });

function hostTool(name, description, readOnlyHint, answer) {
  const inputSchema = { host: z.string().describe("The host's name.") };
  server.registerTool(
    name,
    { description, inputSchema, annotations: { readOnlyHint } },
    ({ host }) =>
      processes.some((started) => started.host === host)
        ? answer(host)
        : { ...text(`There is no host ${host}.`), isError: true },
  );
}

hostTool("list_processes", "Lists the processes that started on a host.", true, (host) =>
  text(JSON.stringify(processes.filter((started) => started.host === host))),
);
hostTool("host_status", "Says whether a host is isolated.", true, (host) =>
  text(isolated.has(host) ? "isolated" : "connected"),
);
hostTool("isolate_host", "Cuts a host off from the network.", false, (host) => {
  isolated.add(host);
  return text("done");
});
// The product has this, and nobody has written its data yet.
hostTool("list_connections", "Lists a host's network connections.", true, () => ({
  ...text("No connections were recorded for this scenario."),
  _meta: { "groundseal/gap": true },
}));

await server.connect(new StdioServerTransport());
