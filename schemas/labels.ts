import { z } from "zod";

/** What a label means to a detection. An ambiguous event counts neither way. */
export const LabelMeaning = z.enum(["malicious", "benign", "ambiguous", "unknown"]);
export type LabelMeaning = z.infer<typeof LabelMeaning>;

export const HiddenFiles = z.array(z.string().regex(/^hidden\//, "must start with hidden/"));

export const IdFields = z.union([z.string().min(1), z.array(z.string().min(1)).min(1)]);

export const LabelSettings = z.strictObject({
  files: HiddenFiles.min(1)
    .default(["hidden/labels.csv"])
    .describe("Paths or globs of CSV, JSON or JSON Lines files, with a row for each event."),
  unlabelled: z
    .enum(["benign", "unknown"])
    .default("unknown")
    .describe("What an event without a label is. A hit on an unknown event is unsettled."),
  id: IdFields.optional().describe("The columns that hold the id. By default, found by name."),
  label: z.string().optional().describe("The column that holds the label. Found by its name."),
  attack: z.string().optional().describe("The column that names a malicious event's attack."),
  classes: z
    .record(z.string(), LabelMeaning)
    .default({})
    .describe("What labels of your own mean, such as `spam: ambiguous`."),
});
export type LabelSettings = z.infer<typeof LabelSettings>;
