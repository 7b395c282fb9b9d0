import { z } from "zod";
import { JudgeRef } from "./judge.ts";
import { Count, Hash, Name } from "./primitives.ts";
import { VariantResult } from "./report.ts";
import { envelope, signed } from "./statement.ts";

/** The fields are listed, so that a report can grow without changing what is signed. */
export const SignedScores = VariantResult.pick({
  name: true,
  family: true,
  hash: true,
  isolation: true,
  otherTries: true,
  rank: true,
  runs: true,
  passed: true,
  failed: true,
  unsettled: true,
  skipped: true,
  unparsed: true,
  faults: true,
  missing: true,
  passRate: true,
  interval: true,
  passHatK: true,
  passAtK: true,
  metrics: true,
  answerOnlyRate: true,
  costlyFailures: true,
}).extend({ runsDigest: Hash.describe("Of its counted runs: ids, outputs and transcripts.") });
export type SignedScores = z.infer<typeof SignedScores>;

export const ResultsClaims = z.object({
  kind: z.literal("results"),
  dataset: Name,
  version: z.int().positive(),
  datasetHash: Hash,
  judge: JudgeRef.extend({ verdicts: Hash.describe("A digest of its verdicts.") }).nullable(),
  checks: z
    .record(z.string(), z.int().positive())
    .optional()
    .describe("The versions of the checks that had been mended by then."),
  cases: Count,
  rounds: z.int().positive(),
  variants: z.array(SignedScores),
});
export type ResultsClaims = z.infer<typeof ResultsClaims>;

/** Its subjects are the pinned dataset, and each variant's runs. */
export const ResultsStatement = z.object({ ...envelope, predicate: ResultsClaims.extend(signed) });
export type ResultsStatement = z.infer<typeof ResultsStatement>;

export const ResultsSigned = z.object({
  dataset: Name,
  version: z.int().positive(),
  file: z.string(),
  signer: z.string(),
  hash: Hash.describe("Of the claims: what --expect takes."),
});
export type ResultsSigned = z.infer<typeof ResultsSigned>;

export const ResultsDifference = z.object({
  variant: z.string().optional(),
  field: z.string(),
  message: z.string(),
});
export type ResultsDifference = z.infer<typeof ResultsDifference>;

export const ResultsVerification = z.object({
  ok: z.boolean(),
  signer: z.string(),
  signedAt: z.string(),
  claims: ResultsClaims,
  differences: z.array(ResultsDifference),
});
export type ResultsVerification = z.infer<typeof ResultsVerification>;
