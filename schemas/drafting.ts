import { z } from "zod";
import { Conclusion } from "./brief.ts";
import { Alternatives } from "./criteria/common.ts";
import { Count, FormatVersion, Hash } from "./primitives.ts";

export const DraftStage = z.enum(["survey", "locate", "task", "criteria", "reference", "validate"]);
export type DraftStage = z.infer<typeof DraftStage>;

export const Located = z.object({ query: z.string().min(1), verdict: Conclusion });
export type Located = z.infer<typeof Located>;

export const Question = z.object({ question: z.string().trim().min(20).max(4000) });

export const Requirements = z.object({
  facts: z.array(Alternatives).min(1).max(20),
  cite: z.array(Alternatives).min(1).max(20),
});
export type Requirements = z.infer<typeof Requirements>;

/** A way to pass a case: the queries to run, and then the reply. */
export const Solution = z.object({ queries: z.array(z.string()).max(50), reply: z.string() });
export type Solution = z.infer<typeof Solution>;

/** .groundseal/drafts/KEY.json: what a model gave for a stage, once that had validated. */
export const StoredStage = z.object({ version: FormatVersion, output: z.unknown() });

const Written = z.record(z.string().regex(/^(cases|hidden)(\/(?!\.\.?(\/|$))[^/\\]+)+$/), Hash);

/** datasets/D/E/hidden/drafts/ID.json */
export const Provenance = z.strictObject({
  version: FormatVersion,
  case: z.string(),
  draft: z
    .strictObject({
      brief: Hash,
      by: z.union([z.literal("code"), z.strictObject({ model: z.string(), family: z.string() })]),
      labels: z.enum(["model-labelled", "from-brief"]),
      files: Written.describe("What was written, by path in the environment."),
      reference: Solution,
    })
    .optional(),
  writing: Written.optional().describe(
    "Set while files are written, to tell a crash from an edit.",
  ),
  waiting: z.strictObject({ inputs: Hash, stage: DraftStage, reason: z.string() }).optional(),
});
export type Provenance = z.infer<typeof Provenance>;

export const BriefStanding = z.object({
  case: z.string(),
  state: z.enum(["pending", "drafted", "edited", "waiting"]),
  needsModel: z.boolean(),
  reason: z.string().optional().describe("Why it waits for a person."),
});
export type BriefStanding = z.infer<typeof BriefStanding>;

export const DraftingSummary = z.object({
  briefs: Count,
  pending: Count,
  drafted: Count.describe("Those that needed nobody."),
  edited: Count.describe("Written, changed or dropped by a person."),
  waiting: Count,
  unaidedShare: z.number().nullable().describe("`drafted`, of all that are not pending."),
});
export type DraftingSummary = z.infer<typeof DraftingSummary>;

export const Incident = z.object({
  case: z.string(),
  brief: z.string(),
  evidence: z.array(z.string()),
  clock: z.string(),
  needsModel: z.boolean(),
});
export type Incident = z.infer<typeof Incident>;
