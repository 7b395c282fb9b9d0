import { once } from "node:events";
import type { Command } from "commander";
import { examples, workspaceAction } from "../action.ts";

export function addMcp(program: Command): void {
  program
    .command("mcp")
    .description("let an assistant read status, disputes, results and traces, by MCP on stdio")
    .addHelpText("after", examples("-C ~/benchmarks mcp"))
    .action(
      workspaceAction(async ({ workspace }) => {
        const { StdioServerTransport } = await import("@modelcontextprotocol/sdk/server/stdio.js");
        const { analysisServer } = await import("../../mcp/server.ts");
        const server = analysisServer(workspace);
        await server.connect(new StdioServerTransport());
        // Input has ended, and every call that it held has been answered.
        await once(process, "beforeExit");
        await server.close();
        return undefined;
      }),
    );
}
