import { z } from "zod";
import { commonFields } from "./common.ts";

export const LoggedCriterion = z.strictObject({
  ...commonFields("logged", "answer"),
  check: z.literal("logged"),
  scorer: z
    .string()
    .min(1)
    .describe("The scorer or assertion whose result in the run's log decides."),
});
