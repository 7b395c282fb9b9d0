import { z } from "zod";
import { Dispute } from "./dispute.ts";
import { Gap } from "./gap.ts";
import { HoldoutReport } from "./holdout.ts";
import { JudgeSummary } from "./judge.ts";
import { CaseId, Count, Hash, Name } from "./primitives.ts";
import { EvaluatorResult } from "./rule-generation.ts";
import { Variant, UnreadableVariant } from "./run.ts";
import { Elsewhere } from "./serving.ts";
import { WrongTruths } from "./spot-check.ts";
import { Suite } from "./suite.ts";
import { Departure, PinSummary } from "./verification.ts";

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

const Amount = z.number().nonnegative().nullable();

/** Dollars or seconds. Null is unknown: one run without a figure makes all three so. */
export const Usage = z.object({
  total: Amount,
  perRun: Amount,
  perPass: Amount.describe("The total over the passes. Also null without a pass."),
  unknownRuns: Count,
});
export type Usage = z.infer<typeof Usage>;

export const Spend = z.object({
  usd: z.number().nonnegative().describe("The part that is known."),
  unpriced: Count.describe("Calls or runs whose cost is unknown."),
});
export type Spend = z.infer<typeof Spend>;

export const Projection = z.object({
  usd: Amount,
  seconds: Amount.describe("With one run at a time."),
});
export type Projection = z.infer<typeof Projection>;

/** What wrong truths could do to one variant's lead, on the cases that both have a score for. */
export const Lead = z.object({
  leader: z.string(),
  over: z.string(),
  difference: Share,
  erasedBy: Count.describe("The fewest wrong truths that could leave it level or behind."),
  atWorst: z
    .number()
    .nullable()
    .describe("The least that the difference can be within the bound. Null with no bound."),
  survives: z.boolean().nullable().describe("Whichever truths are wrong. Null with no bound."),
});
export type Lead = z.infer<typeof Lead>;

export const Reason = z.object({ reason: z.string(), runs: Count });
export type Reason = z.infer<typeof Reason>;

export const VariantResult = z.object({
  name: z.string(),
  family: z.string(),
  hash: Hash,
  isolation: Variant.shape.isolation,
  imported: z
    .literal(true)
    .optional()
    .describe("Its runs were not made under the dataset's conditions."),
  otherTries: z
    .array(z.object({ hash: Hash, runs: Count }))
    .optional()
    .describe("Of an outside harness: its other versions that ran these tasks, oldest first."),
  rank: z
    .int()
    .positive()
    .nullable()
    .describe("Shared where the data cannot separate variants. Null if incomplete or unscored."),
  lead: Lead.optional().describe("Over the next ranked variant, if it is ahead of that one."),
  runs: Count.describe("Passed, failed, unsettled and skipped together."),
  passed: Count,
  failed: Count,
  unsettled: Count,
  skipped: Count.describe("Runs to which no criterion applied."),
  unparsed: Count.describe("Failed runs whose reply held no answer."),
  abstained: Count.describe("Failed runs that said “I don't know”. Some are unparsed too."),
  wrong: Count.describe("Failed runs that gave an answer: neither unparsed nor abstained."),
  refused: Count.optional().describe("Runs that the provider declined. Absent if there are none."),
  refusals: z
    .array(Reason)
    .optional()
    .describe("The provider's five commonest reasons, on cases that are not held back."),
  brokeDown: Count.optional().describe("Its other agent failures. Absent if there are none."),
  breakdowns: z.array(Reason).optional().describe("Their reasons, as in `refusals`."),
  faults: Count.describe("Harness faults, which count for nobody."),
  missing: Count.describe("Runs that the plan's rounds still call for."),
  unjudged: Count.optional().describe("Runs that lack a judge's verdict. Absent if none does."),
  complete: z
    .boolean()
    .describe("If false, the rates cover only the runs that exist and were judged."),
  possibleRate: z
    .tuple([Share, Share])
    .optional()
    .describe("If incomplete: its pass rate should all that it lacks fail, and should all pass."),
  couldLead: z
    .boolean()
    .optional()
    .describe("If incomplete: whether it could reach the best rate. Then there is no winner yet."),
  ...Rates.shape,
  metrics: z.record(z.string(), z.number()).describe("The named numbers of its grades, averaged."),
  answerOnlyRate: Share.nullable().describe("The pass rate by the answer layer alone."),
  withoutWaived: Rates.pick({ passRate: true, interval: true })
    .nullable()
    .describe("Leaving out the cases whose disputes were waived. Null if there are none."),
  costlyFailures: Count.describe("Runs that failed where that is marked as costly."),
  cost: Usage.describe("In US dollars, of its counted runs."),
  time: Usage.describe("In seconds, of its counted runs."),
  faultSpend: Spend.describe("On harness faults. It is no part of `cost`."),
  projected: Projection.nullable().describe("To the report's `volume`, if it has one."),
  goodValue: z
    .boolean()
    .nullable()
    .describe(
      "Cost at most the median, and pass rate above 0 and at least the median. Null if unknown.",
    ),
});
export type VariantResult = z.infer<typeof VariantResult>;

export const SplitKind = z.enum(["environment", "type", "tier", "defectClass", "layer"]);
export type SplitKind = z.infer<typeof SplitKind>;

export const SplitResult = z.object({
  name: z.string(),
  hash: Hash,
  cases: Count.describe("Those on which it has a scored run."),
  passRate: Share.nullable().describe("In a split by layer, by that layer's criteria alone."),
  interval: Rates.shape.interval,
  answerOnlyRate: Share.nullable(),
});
export type SplitResult = z.infer<typeof SplitResult>;

export const Split = z.object({
  by: SplitKind,
  value: z.string(),
  cases: Count,
  variants: z.array(SplitResult).describe("In the report's order."),
});
export type Split = z.infer<typeof Split>;

/** How one variant's replies fell in one environment. */
export const AnswerCounts = VariantResult.pick({
  name: true,
  hash: true,
  complete: true,
  runs: true,
  passed: true,
  wrong: true,
  abstained: true,
  unparsed: true,
  passRate: true,
  metrics: true,
}).extend({
  environment: Name,
  measured: z.record(z.string(), Count).describe("The cases behind each of the metrics."),
});
export type AnswerCounts = z.infer<typeof AnswerCounts>;

/** One variant's costly failures on one case. */
export const CostlyFailure = z.object({
  case: CaseId,
  environment: Name,
  variant: z.string(),
  variantHash: Hash,
  reasons: z.array(z.string()).describe("Why the case or its failed criteria are costly."),
  failures: Count,
  runs: Count,
});
export type CostlyFailure = z.infer<typeof CostlyFailure>;

export const CaseList = z.object({
  count: Count.describe("Held-back cases included."),
  cases: z.array(CaseId).describe("Held-back cases left out."),
});
export type CaseList = z.infer<typeof CaseList>;

export const Report = z.object({
  dataset: Name,
  hash: Hash,
  provisional: z.boolean(),
  pin: PinSummary.nullable(),
  departure: Departure.optional().describe("If the files differ from a pin."),
  wrongTruths: WrongTruths.nullable().describe("Null if the dataset has no spot check."),
  suite: Suite.optional().describe("The plan's, if it follows a published suite."),
  criteriaHash: Hash.describe("Of every case's criteria."),
  judge: JudgeSummary.nullable(),
  cases: Count,
  rounds: z.int().positive().describe("The plan's minimum."),
  stale: Count.describe("Runs of a task that has changed since. They count for nothing."),
  variants: z.array(VariantResult).describe("Best first, then the unranked."),
  unreadableVariants: z.array(UnreadableVariant).optional().describe("If there are any."),
  elsewhere: z.array(Elsewhere).optional().describe("If anything came from another server."),
  disputes: z.array(Dispute).describe("The open ones, most suspect first. They void no pin."),
  costlyFailures: z.array(CostlyFailure).describe("Most failures first."),
  gaps: z.array(Gap).optional().describe("Of a simulator, or of KQL on DuckDB. Most runs first."),
  answers: z
    .array(AnswerCounts)
    .optional()
    .describe("By environment, if a criterion measures ROUGE-L or CVSS, or allows abstaining."),
  splits: z.array(Split),
  evaluators: z.array(EvaluatorResult).optional().describe("Of a rule-generation dataset."),
  holdout: HoldoutReport.optional().describe("Each variant's rules beside the experts'."),
  saturated: CaseList.describe("Passed in every run of every variant, of which there are several."),
  waived: CaseList.describe("Certified with a dispute waived."),
  heldBack: z
    .object({
      cases: Count,
      disputes: Count.describe("Open, and left out of `disputes`."),
      costlyFailures: Count.describe(
        "Runs left out of the report's list, though not of a variant's count.",
      ),
      unknownIds: z
        .array(CaseId)
        .describe("Ids that the plan holds back and no case has or had. Then no key is quoted."),
    })
    .describe("They count in every rate, and are named nowhere."),
  volume: z.int().positive().nullable().describe("The runs to which cost and time are projected."),
  judgeSpend: Spend.describe("On this dataset, over all time. It is no part of a variant's cost."),
});
export type Report = z.infer<typeof Report>;
