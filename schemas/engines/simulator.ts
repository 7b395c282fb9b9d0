import { z } from "zod";

export const SimulatorSettings = z.object({
  engine: z.literal("simulator"),
  command: z.array(z.string()).min(1).describe("An MCP server on standard input and output."),
});
export type SimulatorSettings = z.infer<typeof SimulatorSettings>;
