import { z } from "zod";
import { GradeOutcome } from "../grade.ts";
import { commonFields } from "./common.ts";

export const ModuleCriterion = z.strictObject({
  ...commonFields("module", "answer"),
  check: z.literal("module"),
  file: z
    .string()
    .regex(/^hidden\/.+\.m?js$/, "must be an .mjs or .js file under hidden/")
    .describe("An ES module, relative to the environment. Its default export grades a run."),
  options: z.json().optional().describe("Handed to the module as they are."),
  seconds: z.number().positive().max(600).default(10).describe("The time limit for one run."),
});

/** What a module's function may return. */
export const ModuleResult = z.union([
  z.boolean(),
  z.strictObject({
    outcome: GradeOutcome,
    answer: z.string().optional(),
    reason: z.string().optional(),
    metrics: z.record(z.string(), z.number()).optional(),
  }),
]);
export type ModuleResult = z.infer<typeof ModuleResult>;
