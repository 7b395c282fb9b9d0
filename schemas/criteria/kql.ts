import { z } from "zod";
import { commonFields } from "./common.ts";

export const KqlCriterion = z.strictObject({
  ...commonFields("kql", "answer"),
  check: z.literal("kql"),
  field: z.string().optional().describe("Read this field of a JSON reply, such as `rule.query`."),
  schema: z
    .string()
    .min(1)
    .optional()
    .describe("A schema file in the environment's folder. By default, the environment's tables."),
});
