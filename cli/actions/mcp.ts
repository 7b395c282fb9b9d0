import { once } from "node:events";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { analysisServer } from "../../mcp/server.ts";
import { workspaceAction } from "../workspace-action.ts";

export default workspaceAction(async ({ workspace }) => {
  const server = analysisServer(workspace);
  await server.connect(new StdioServerTransport());
  // Input has ended, and every call that it held has been answered.
  await once(process, "beforeExit");
  await server.close();
  return undefined;
});
