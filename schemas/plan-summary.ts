import { z } from "zod";
import { Count } from "./primitives.ts";

const Rows = z.array(z.array(z.string())).describe("Each a label and its text.");

export const PlanSummary = z.object({
  path: z.string(),
  goal: z.string(),
  environments: z.array(
    z.object({
      name: z.string(),
      description: z.string(),
      cases: Count,
      checks: z.array(z.string()),
      evidence: Rows,
    }),
  ),
  drafts: z
    .array(
      z.object({ name: z.string(), type: z.string(), author: z.string(), scenario: z.string() }),
    )
    .describe("The cases that will be drafted from briefs."),
  defectClasses: z.array(z.object({ name: z.string(), description: z.string(), cases: Count })),
  terms: Rows,
  writes: Rows,
});
export type PlanSummary = z.infer<typeof PlanSummary>;
