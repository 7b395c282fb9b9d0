import { z } from "zod";
import { Ruling, Sitting } from "./council.ts";
import { FingerprintFile } from "./fingerprint.ts";
import { CaseId, Count, Hash, Name } from "./primitives.ts";
import { Sanity } from "./sanity.ts";

export const DisputeKind = z.enum([
  "false-truth",
  "invalid-key",
  "conflicting-keys",
  "rejected-answer",
  "shared-failure",
  "easy-pass",
  "recurring-mistake",
  "spot-check",
]);
export type DisputeKind = z.infer<typeof DisputeKind>;

/** The runs that gave one answer to one criterion. */
export const AnswerGroup = z.object({
  criterion: z.string(),
  answer: z.string().nullable().describe("Null for replies that held no answer."),
  accepted: z.boolean(),
  failure: z.string().optional().describe("How they failed a check that reads no answer."),
  givesKey: z
    .literal(true)
    .optional()
    .describe("They commit to the key, in words that the check rejects. That is a vote for it."),
  terse: z.literal(true).optional().describe("A judge passed them, though far shorter than usual."),
  wordings: z.array(z.string()).optional().describe("Where they said it in several ways."),
  runs: Count,
  weight: z.number().describe("In votes. Each family has one, shared among its runs."),
  variants: z.array(z.string()),
  rounds: z.array(Count).optional().describe("The runs of each variant, unless each has one."),
  families: z.array(z.string()),
});
export type AnswerGroup = z.infer<typeof AnswerGroup>;

/** What an audit holds against one case. Whether it is still open is derived, never stored. */
export const Finding = z.object({
  case: CaseId,
  caseHash: Hash,
  kind: DisputeKind,
  score: z.number().describe("From 0 to 1: how suspect the truth is."),
  reason: z.string(),
  raised: z.boolean().describe("False when it stays below the plan's threshold."),
  answers: z.array(AnswerGroup),
  council: Ruling.optional().describe("Absent until a council has heard it."),
});
export type Finding = z.infer<typeof Finding>;

/** How hard an environment's truth was tested. */
export const Coverage = z.object({
  cases: Count,
  runs: Count,
  families: z.array(z.string()),
  fewestFamilies: Count.describe("The families that tried the least tested case."),
  variants: z.array(
    z.object({
      name: z.string(),
      hash: Hash.optional().describe("Absent if its runs were imported."),
      family: z.string(),
      runs: Count,
      rounds: Count.describe("Its runs on the case where it has fewest."),
    }),
  ),
});
export type Coverage = z.infer<typeof Coverage>;

/** What the ranking learned about the variants, from their runs alone. */
export const Panel = z.object({
  accuracy: z.number(),
  correlation: z.number().describe("Of the passes of two variants from different families."),
  sameMistake: z.number().describe("The chance that two variants that fail give one answer."),
  independentVotes: z.number().describe("What all the variants together are worth."),
  variants: z.array(z.object({ name: z.string(), accuracy: z.number(), weight: z.number() })),
});
export type Panel = z.infer<typeof Panel>;

/** The variants on one side, by their place in the panel. With a share, unless all their runs are. */
const Side = z.array(z.union([Count, z.tuple([Count, z.number()])]));
export type Side = z.infer<typeof Side>;

/** A case's type, and a ballot for each criterion: the truth's side, and then each rival's. */
export const CaseVotes = z.tuple([z.string().nullable(), z.array(z.array(Side))]);
export type CaseVotes = z.infer<typeof CaseVotes>;

/** What the scores follow from, together with the panel. It holds nothing that an agent said. */
export const Votes = z.object({
  cases: z.array(z.string()).describe("Their ids, in file order."),
  patterns: z.array(z.string()).describe("Each distinct `CaseVotes` as JSON, in order of use."),
  patternOf: z.array(Count).describe("For each case, the place of its pattern."),
  fixed: z.array(z.string()).describe("The cases whose findings have a score of another origin."),
});
export type Votes = z.infer<typeof Votes>;

export const SampledPass = z.object({
  case: CaseId,
  caseHash: Hash,
  run: Hash,
  variant: z.string(),
  reply: z.string().describe("Its beginning, if it is long."),
});
export type SampledPass = z.infer<typeof SampledPass>;

/** Drawn by the environment's hash, for the certifier to read. */
export const Sample = z.object({ passes: z.array(SampledPass), undisputed: z.array(CaseId) });
export type Sample = z.infer<typeof Sample>;

export const VerdictTally = z.object({
  digest: Hash.describe("Of the judge's verdict on each run and criterion."),
  missing: Count,
});
export type VerdictTally = z.infer<typeof VerdictTally>;

export const Audit = z.object({
  format: z.literal(1),
  method: z
    .int()
    .optional()
    .describe("Rises when the same runs could raise other disputes. Absent from the first."),
  dataset: Name,
  environment: Name,
  environmentHash: Hash,
  datasetHash: Hash,
  terms: Hash,
  fingerprint: FingerprintFile.optional().describe("Only where the evidence is remote."),
  runsDigest: Hash,
  carriedFrom: z
    .object({ environmentHash: Hash, terms: Hash })
    .optional()
    .describe("In an audit made without the runs, the state whose audit had them."),
  verdicts: VerdictTally.optional().describe("Only where the plan has a judge."),
  council: Sitting.optional().describe("Absent if none sat."),
  coverage: Coverage,
  panel: Panel.optional(),
  sample: Sample.optional(),
  tasks: z
    .array(z.string())
    .optional()
    .describe(
      "A short hash for each case's task, so that a clone can tell what the runs still test.",
    ),
  votes: Votes.optional().describe("Absent from the records of earlier releases."),
  sanity: Sanity.optional().describe("Absent from the records of earlier releases."),
  findings: z.array(Finding),
});
export type Audit = z.infer<typeof Audit>;

/** The most items that one edit inserts into a list. */
export const MOST_INSERTED = 2000;

const Path = z.array(z.union([Count, z.string().refine((name) => name !== "__proto__")])).min(1);

/** Splices a list, or sets a member, or without a `value` removes it. */
export const Edit = z.union([
  z.object({
    path: Path,
    at: Count,
    remove: Count,
    insert: z.array(z.unknown()).max(MOST_INSERTED),
  }),
  z.strictObject({ path: Path, value: z.unknown().optional() }),
]);
export type Edit = z.infer<typeof Edit>;

/** An audit, as its difference from an earlier one. */
export const AuditChanges = z.object({
  format: z.literal(2),
  base: Hash.describe("The record that it builds on."),
  environmentHash: Hash,
  terms: Hash,
  edits: z.array(Edit).describe("To all but the findings, with a pattern of votes for each case."),
  removed: z.array(CaseId).describe("The cases that have a finding no more."),
  superseded: z
    .array(Finding.pick({ case: true, score: true, reason: true }))
    .describe("How the base ranked the cases that were edited or dropped since."),
  findings: z.array(Finding).describe("The new ones, and those that changed in more than rank."),
});
export type AuditChanges = z.infer<typeof AuditChanges>;
