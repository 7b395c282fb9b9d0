import { z } from "zod";
import { Limits } from "./plan.ts";
import { FormatVersion } from "./primitives.ts";

/** All that an agent is given. It holds no case id, since an id can give the answer away. */
export const Assignment = z.object({
  version: FormatVersion,
  input: z.string(),
  clock: z.string().optional().describe("The present moment, as far as the case is concerned."),
  limits: Limits,
  tools: z.array(z.string()),
  gateway: z.object({
    url: z.string().describe("POST URL/tools/NAME with JSON arguments."),
    mcp: z.string().describe("The same tools, over MCP's streamable HTTP."),
    token: z.string().describe("A bearer token for this run alone."),
  }),
});
export type Assignment = z.infer<typeof Assignment>;
