import { z } from "zod";
import { Criterion } from "./criterion.ts";
import { CaseId, FormatVersion } from "./primitives.ts";

export const Task = z.strictObject({
  input: z.string().min(1, "must not be empty").describe("What the agent is asked."),
});
export type Task = z.infer<typeof Task>;

export const Truth = z.strictObject({
  criteria: z.array(Criterion).min(1, "needs at least one criterion"),
});
export type Truth = z.infer<typeof Truth>;

export const Case = z.strictObject({
  version: FormatVersion,
  id: CaseId.describe("Unique in the dataset."),
  type: z.string().optional().describe("The kind of work, such as `triage`."),
  defectClasses: z
    .array(z.string())
    .optional()
    .describe("The plan's defect classes that this case tests for."),
  notes: z.string().optional().describe("For people. No agent sees it."),
  task: Task.describe("What an agent sees."),
  truth: Truth.describe("What an agent never sees."),
});
export type Case = z.infer<typeof Case>;
export type CaseInput = z.input<typeof Case>;
