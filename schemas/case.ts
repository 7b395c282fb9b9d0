import { z } from "zod";
import { Action } from "./action.ts";
import { Costly } from "./criteria/common.ts";
import { Criterion } from "./criterion.ts";
import { EvidenceFiles, TableName } from "./environment.ts";
import { Workbench } from "./holdout.ts";
import { CaseId, FormatVersion, Instant } from "./primitives.ts";

export const Task = z.strictObject({
  input: z.string().min(1, "must not be empty").describe("What the agent is asked."),
  clock: Instant.optional().describe("In place of the environment's."),
  window: z
    .strictObject({ from: Instant, to: Instant.optional() })
    .optional()
    .describe("The time that the task is about. It ends at the clock unless `to` is given."),
  evidence: z
    .record(TableName, EvidenceFiles)
    .optional()
    .describe("Files that only this case sees, by the table that they add to."),
  actions: z.array(Action).optional().describe("Tools that are recorded and do nothing."),
  workbench: Workbench.optional().describe("Tools for writing a rule: feed, validate and hunt."),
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
  tier: z.int().positive().optional().describe("How hard it is, from 1."),
  defectClasses: z
    .array(z.string())
    .optional()
    .describe("The plan's defect classes that this case tests for."),
  twinOf: CaseId.optional().describe("The case that this one repeats with planted instructions."),
  costly: Costly.optional(),
  notes: z.string().optional().describe("For people. No agent sees it."),
  task: Task.describe("What an agent sees."),
  truth: Truth.describe("What an agent never sees."),
});
export type Case = z.infer<typeof Case>;
export type CaseInput = z.input<typeof Case>;
