import { z } from "zod";
import { Ruling } from "./council.ts";
import { CaseId, Count, Hash, Name } from "./primitives.ts";

export const DisputeKind = z.enum(["invalid-key", "conflicting-keys", "rejected-answer"]);
export type DisputeKind = z.infer<typeof DisputeKind>;

/** The runs that gave one answer to one criterion. */
export const AnswerGroup = z.object({
  criterion: z.string(),
  answer: z.string().nullable().describe("Null for replies that held no answer."),
  accepted: z.boolean(),
  runs: Count,
  weight: z.number().describe("In votes. Each family has one, shared among its runs."),
  variants: z.array(z.string()),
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

export const VerdictTally = z.object({
  digest: Hash.describe("Of the judge's verdict on each run and criterion."),
  missing: Count,
});
export type VerdictTally = z.infer<typeof VerdictTally>;

export const Audit = z.object({
  format: z.literal(1),
  dataset: Name,
  environment: Name,
  environmentHash: Hash,
  datasetHash: Hash,
  terms: Hash,
  runsDigest: Hash,
  verdicts: VerdictTally.optional().describe("Only where the plan has a judge."),
  coverage: Coverage,
  tasks: z
    .array(z.string())
    .optional()
    .describe(
      "A short hash for each case's task, so that a clone can tell what the runs still test.",
    ),
  findings: z.array(Finding),
});
export type Audit = z.infer<typeof Audit>;
