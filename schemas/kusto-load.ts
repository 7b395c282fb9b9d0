import { z } from "zod";
import { FileNotes } from "./error.ts";

export const KustoType = z.enum([
  "bool",
  "datetime",
  "decimal",
  "dynamic",
  "guid",
  "int",
  "long",
  "real",
  "string",
  "timespan",
]);
export type KustoType = z.infer<typeof KustoType>;

/** How `load` reads the files of a table or a lookup. */
export const ReadingSettings = z.object({
  columns: z
    .record(z.string(), KustoType)
    .optional()
    .describe("Types for `load`, in place of those that the files state or suggest."),
  dates: z
    .enum(["day-first", "month-first"])
    .optional()
    .describe("How `load` reads a date such as 01/02/2024."),
});
export type ReadingSettings = z.infer<typeof ReadingSettings>;

export const LoadReport = z.object({
  database: z.string(),
  tables: z.array(
    z.object({
      name: z.string(),
      rows: z.int(),
      columns: z.array(z.object({ name: z.string(), type: KustoType })),
      state: z.enum(["created", "replaced", "unchanged"]),
    }),
  ),
  functions: z.array(z.string()),
  dropped: z.array(z.string()).describe("What an earlier load made, and is no longer listed."),
});
export type LoadReport = z.infer<typeof LoadReport>;

/** What `load` prints. */
export const EnvironmentLoad = LoadReport.extend({
  variations: LoadReport.optional().describe("The hidden database, with a table for each."),
  notes: FileNotes,
});
export type EnvironmentLoad = z.infer<typeof EnvironmentLoad>;
