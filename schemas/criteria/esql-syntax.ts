import { z } from "zod";
import { commonFields } from "./common.ts";

export const EsqlSyntaxCriterion = z.strictObject({
  ...commonFields("syntax", "answer"),
  check: z.literal("esql-syntax"),
  field: z.string().optional().describe("Read this field of a JSON reply, such as `rule.query`."),
  allowsBareStar: z.boolean().default(false).describe("Let a query read from every index."),
});
