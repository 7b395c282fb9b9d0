import { z } from "zod";
import { CaseId, Count, FormatVersion, Hash } from "./primitives.ts";

const notes = z.array(z.string()).describe("What was left out, renamed or inferred, and why.");

export const CasesImported = z.object({
  dataset: z.string(),
  imported: Count.describe("Cases that were added or replaced."),
  replaced: Count,
  skipped: Count.describe("Blank rows, cases that were there already, and resolved cases."),
  environments: z.array(z.string()),
  written: z.array(z.string()).describe("The files that changed."),
  notes,
});
export type CasesImported = z.infer<typeof CasesImported>;

export const RunsImported = z.object({
  dataset: z.string(),
  imported: Count,
  duplicates: Count.describe("Runs that were there already."),
  skipped: Count.describe("Answers to dropped cases, and empty cells of a wide file."),
  variants: z.array(z.object({ name: z.string(), family: z.string() })),
  sources: z
    .array(z.object({ id: Hash, file: z.string() }))
    .optional()
    .describe("The logs, as stored."),
  cases: CasesImported.optional().describe("If the logs' cases were imported too."),
  notes,
});
export type RunsImported = z.infer<typeof RunsImported>;

/** Which rows of an imported file became an environment's cases. It outlives a dropped case. */
export const RowOrder = z.strictObject({
  version: FormatVersion,
  rows: z.array(z.tuple([z.int().positive(), CaseId])),
});
export type RowOrder = z.infer<typeof RowOrder>;
