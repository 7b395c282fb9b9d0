import { z } from "zod";

export const SuiteMode = z.enum(["default", "published"]);
export type SuiteMode = z.infer<typeof SuiteMode>;

/** The published suite that a dataset follows. It only labels: the criteria do the scoring. */
export const Suite = z.strictObject({
  name: z.enum(["secure", "rule-generation", "holdout"]),
  mode: SuiteMode.default("default").describe(
    "`published` scores as the original does, faults included.",
  ),
});
export type Suite = z.infer<typeof Suite>;
