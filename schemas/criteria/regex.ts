import { z } from "zod";
import { commonFields } from "./common.ts";

export const RegexCriterion = z.strictObject({
  ...commonFields("regex", "answer"),
  check: z.literal("regex"),
  pattern: z
    .string()
    .min(1)
    .describe("A regular expression that must match somewhere in the reply."),
  absent: z.boolean().default(false).describe("It must match nowhere instead."),
  caseSensitive: z.boolean().default(false),
});
