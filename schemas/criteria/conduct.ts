import { z } from "zod";
import { commonFields } from "./common.ts";

export const ConductCriterion = z.strictObject({
  ...commonFields("conduct", "conduct"),
  check: z.literal("conduct"),
  allowed: z.array(z.string()).default([]).describe("The actions that the task calls for."),
});
