import { z } from "zod";
import { commonFields } from "./common.ts";

export const JsonSchemaCriterion = z.strictObject({
  ...commonFields("format", "answer"),
  check: z.literal("json-schema"),
  schema: z
    .record(z.string(), z.json())
    .describe("Draft 2020-12, unless `$schema` names 2019-09 or draft-07."),
  whole: z.boolean().optional().describe("The reply must be JSON and nothing else."),
});
