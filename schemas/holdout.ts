import { z } from "zod";
import { TableName } from "./environment.ts";
import { FileNotes } from "./error.ts";
import { LabelMeaning } from "./labels.ts";
import { CaseId, Count, FormatVersion, Hash, Name } from "./primitives.ts";

/** The tools of a task that asks for a rule. */
export const Workbench = z.strictObject({
  table: TableName.describe("The events that rules run on."),
  feed: z.string().regex(/^evidence\//, "must start with evidence/"),
  without: z.string().min(1).describe("The id of the rule that the `feed` tool never shows."),
  validations: Count.default(10).describe("Calls of `validate`. With 0 it is not offered."),
  hunts: Count.default(20).describe("Calls of `hunt`. With 0 it is not offered."),
});
export type Workbench = z.infer<typeof Workbench>;

export const FeedRule = z.object({
  id: z.string(),
  name: z.string(),
  description: z.string().optional(),
  language: z.string(),
  text: z.string(),
});
export type FeedRule = z.infer<typeof FeedRule>;

export const FeedFile = z.object({ version: FormatVersion, rules: z.array(FeedRule) });

const Ids = z.array(z.string());

export const RuleHits = z.object({
  rule: z.string(),
  hits: Ids,
  mutations: Ids.describe("The mutated attacks that were made from its true positives."),
  mutationsCaught: Ids.optional().describe("Absent if the rule was not run here."),
});
export type RuleHits = z.infer<typeof RuleHits>;

/** Computed once, at import. */
export const FeedHitsFile = z.object({
  version: FormatVersion,
  evidence: Hash.describe("Of the corpus and the feed that they were computed from."),
  replaced: Ids.describe("The events that the mutated attacks take the place of."),
  rules: z.array(RuleHits),
});
export type FeedHitsFile = z.infer<typeof FeedHitsFile>;

export const AnswerHitsFile = z.object({
  version: FormatVersion,
  hits: z.record(z.string(), Ids).describe("By the fingerprint of a rule that ran elsewhere."),
});

export const SourceIdsFile = z.object({
  version: FormatVersion,
  ids: z.array(z.tuple([z.string(), z.string()])).describe("Each event's old id, and its new one."),
});

const Figure = z.number().nullable();

/** Null is undefined or unknown, which is not zero. Over several runs or cases, each is a mean. */
export const RuleFigures = z.object({
  hits: Figure,
  truePositives: Figure,
  falsePositives: Figure,
  uniqueTruePositives: Figure,
  score: Figure,
  recall: Figure.describe("Of all the malicious events of the corpus."),
  overlap: Figure.describe("The share of the expert's true positives."),
  attempts: Figure,
  costToPassUsd: Figure,
  totalCostUsd: Figure,
  brittleness: Figure,
  mutationRecall: Figure.describe("The share of mutated attacks that it caught."),
  hitsByClass: z.record(z.string(), z.number()),
});
export type RuleFigures = z.infer<typeof RuleFigures>;

export const SideBySide = z.object({
  expert: RuleFigures,
  variants: z.array(
    RuleFigures.extend({
      name: z.string(),
      hash: Hash,
      runs: Count,
      scored: Count.describe("Runs whose rule has a score."),
    }),
  ),
});
export type SideBySide = z.infer<typeof SideBySide>;

export const HoldoutReport = z.object({
  classes: z.record(z.string(), LabelMeaning),
  overall: SideBySide.describe("Held-back cases included."),
  cases: z.array(SideBySide.extend({ case: CaseId })).describe("Held-back cases left out."),
});
export type HoldoutReport = z.infer<typeof HoldoutReport>;

export const HoldoutImported = z.object({
  dataset: Name,
  imported: Count.describe("Cases."),
  skipped: Count.describe("Rules with no true positive to show."),
  rules: Count,
  events: Count,
  mutations: Count,
  notes: z.array(z.string()),
});
export type HoldoutImported = z.infer<typeof HoldoutImported>;

export const HitsImported = z.object({
  dataset: Name,
  rules: Count,
  hits: Count,
  notes: FileNotes,
});
export type HitsImported = z.infer<typeof HitsImported>;
