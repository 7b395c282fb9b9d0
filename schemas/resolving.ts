import { z } from "zod";
import { Flip } from "./flip.ts";
import { CaseId, Count, Hash, Name } from "./primitives.ts";
import { Resolution } from "./statement.ts";

export const Resolved = z.object({
  dataset: Name,
  hash: Hash.describe("The dataset's hash afterwards."),
  statement: z.string().nullable().describe("The path of what was signed, if anything was."),
  resolutions: z.array(Resolution).describe("Those that took effect now."),
  unchanged: z.array(CaseId).describe("Cases that were already resolved in this way."),
  files: z.array(z.string()).describe("The case files that were rewritten or removed."),
  flips: z.array(Flip),
  environments: z.array(z.object({ name: Name, hash: Hash, openDisputes: Count })),
});
export type Resolved = z.infer<typeof Resolved>;
