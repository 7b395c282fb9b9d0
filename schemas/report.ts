import { z } from "zod";
import { Dispute } from "./dispute.ts";
import { JudgeSummary } from "./judge.ts";
import { Count, Hash, Name } from "./primitives.ts";
import { Variant } from "./run.ts";
import { PinSummary } from "./verification.ts";

const Share = z.number().min(0).max(1);
const SharesByRounds = z.record(z.string().regex(/^[1-9]\d*$/), Share);

/** Each is computed per case, then averaged. They are null or empty until a run is scored. */
export const Rates = z.object({
  passRate: Share.nullable(),
  interval: z.tuple([Share, Share]).describe("95%, with the case as the unit."),
  standardError: z.number().nullable().describe("Of the pass rate, with the case as the unit."),
  passHatK: SharesByRounds.describe("The chance that all of k runs pass."),
  passAtK: SharesByRounds.describe("The chance that at least one of k runs passes."),
});
export type Rates = z.infer<typeof Rates>;

export const VariantResult = z.object({
  name: z.string(),
  family: z.string(),
  hash: Hash,
  isolation: Variant.shape.isolation,
  rank: z.int().positive().nullable().describe("Null if it is incomplete or has no pass rate."),
  runs: Count.describe("Passed, failed, unsettled and skipped together."),
  passed: Count,
  failed: Count,
  unsettled: Count,
  skipped: Count.describe("Runs to which no criterion applied."),
  unparsed: Count.describe("Failed runs whose reply held no answer."),
  faults: Count.describe("Harness faults, which count for nobody."),
  missing: Count.describe("Runs that the plan's rounds still call for."),
  complete: z.boolean().describe("If false, the rates cover only the runs that exist."),
  ...Rates.shape,
  metrics: z.record(z.string(), z.number()).describe("The named numbers of its grades, averaged."),
});
export type VariantResult = z.infer<typeof VariantResult>;

export const Report = z.object({
  dataset: Name,
  hash: Hash,
  provisional: z.boolean(),
  pin: PinSummary.nullable(),
  criteriaHash: Hash.describe("Of every case's criteria."),
  judge: JudgeSummary.nullable(),
  cases: Count,
  rounds: z.int().positive().describe("The plan's minimum."),
  stale: Count.describe("Runs of a task that has changed since. They count for nothing."),
  variants: z.array(VariantResult).describe("Best first, then the unranked."),
  disputes: z.array(Dispute).describe("The open ones, most suspect first. They void no pin."),
});
export type Report = z.infer<typeof Report>;
