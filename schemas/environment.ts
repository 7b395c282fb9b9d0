import { z } from "zod";
import { FormatVersion } from "./primitives.ts";

export const EnvironmentFile = z.strictObject({
  version: FormatVersion,
  description: z.string().optional(),
  external: z
    .array(z.string().regex(/^(evidence|hidden)\//, "must start with evidence/ or hidden/"))
    .default([])
    .describe("Globs of evidence that stays out of git. Only its hashes are committed."),
});
export type EnvironmentFile = z.infer<typeof EnvironmentFile>;
