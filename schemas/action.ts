import { z } from "zod";

/** A tool that a case offers, such as `close_alert`. A call is recorded and does nothing. */
export const Action = z.strictObject({
  name: z
    .string()
    .regex(/^[a-z][a-z0-9_]{0,62}$/, "must be lower-case letters, digits and '_'")
    .refine((name) => !["describe", "query", "submit"].includes(name), "is a built-in tool"),
  description: z.string(),
  parameters: z
    .record(z.string(), z.string())
    .default({})
    .describe("Its text arguments, each with a description."),
});
export type Action = z.infer<typeof Action>;
