import { z } from "zod";

export const Readiness = z.object({
  ready: z.boolean(),
  state: z.enum(["starting", "polling", "draining"]),
  store: z.boolean().describe("Whether it answers."),
  temporal: z.boolean().describe("Whether it answers."),
});
export type Readiness = z.infer<typeof Readiness>;
