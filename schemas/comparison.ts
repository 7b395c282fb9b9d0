import { z } from "zod";
import { JudgeSummary } from "./judge.ts";
import { CaseId, Count, Hash, Name } from "./primitives.ts";
import { CaseList, Lead, VariantResult } from "./report.ts";
import { WrongTruths } from "./spot-check.ts";
import { Departure, PinSummary } from "./verification.ts";

const Share = z.number().min(0).max(1);
const Change = z.number().min(-1).max(1);

/** What the runs were graded against. */
export const Basis = z.object({
  dataset: Name,
  hash: Hash,
  provisional: z.boolean(),
  pin: PinSummary.nullable(),
  departure: Departure.optional().describe("If the files differ from a pin."),
  judge: JudgeSummary.nullable(),
  wrongTruths: WrongTruths.nullable().describe("Null if the dataset has no spot check."),
});
export type Basis = z.infer<typeof Basis>;

/** One state of a variant, over all of its own runs. */
export const Side = VariantResult.pick({
  name: true,
  family: true,
  hash: true,
  isolation: true,
  otherTries: true,
  passRate: true,
  interval: true,
  passHatK: true,
  runs: true,
  unsettled: true,
  unparsed: true,
  faults: true,
  missing: true,
  unjudged: true,
  complete: true,
  possibleRate: true,
});
export type Side = z.infer<typeof Side>;

export const Difference = z.object({
  cases: Count.describe("Those on which both variants have a scored run."),
  difference: Change.describe("The candidate's pass rate less the baseline's, on those cases."),
  interval: z.tuple([Change, Change]).describe("95%, paired, with the case as the unit."),
  better: Count.describe("Cases that the candidate passes more often."),
  worse: Count,
});
export type Difference = z.infer<typeof Difference>;

const Score = z.object({ passed: Count, scored: Count });

export const FlippedCase = z.object({
  case: CaseId,
  environment: Name,
  baseline: Score,
  candidate: Score,
});
export type FlippedCase = z.infer<typeof FlippedCase>;

export const Contrast = Difference.extend({
  verdict: z
    .enum(["better", "worse", "inconclusive"])
    .describe("Of the candidate. Inconclusive while either side lacks a judge's verdict."),
  detectable: Share.describe("About the smallest true difference that would show 4 times in 5."),
  environments: z.array(Difference.extend({ name: Name })).describe("Worst first."),
  hiddenRegressions: z.array(Name).describe("Environments that fell while the total rose."),
  flips: z.array(FlippedCase).describe("Worst first. No held-back case is among them."),
  heldBack: Difference.nullable().describe("On the held-back cases alone."),
  newCostlyFailures: CaseList.describe("Cases on which only the candidate has a costly failure."),
  warnings: z.array(z.string()),
});
export type Contrast = z.infer<typeof Contrast>;

export const Comparison = z.object({
  ...Basis.shape,
  baseline: Side,
  candidate: Side,
  changedParts: z
    .array(z.string())
    .nullable()
    .describe("Such as model, prompt, code or settings. Null if a variant was imported."),
  ...Contrast.shape,
  lead: Lead.nullable().describe(
    "Of the side that is ahead. Null if level, or verdicts are missing.",
  ),
});
export type Comparison = z.infer<typeof Comparison>;

export const Cause = z.enum(["added", "dropped", "task", "truth", "grading", "unscored"]);
export type Cause = z.infer<typeof Cause>;

const AtVersion = Basis.extend({ version: z.int().positive(), variant: Side });

export const Movement = z.object({
  from: AtVersion,
  to: AtVersion,
  change: Change.describe("Of the pass rate. The benchmark made it, not the agent."),
  causes: z
    .array(z.object({ cause: Cause, cases: CaseList, change: z.number() }))
    .describe("Their changes add up to the whole."),
});
export type Movement = z.infer<typeof Movement>;

export const Floor = z.object({ k: z.int().positive(), rate: Share });
export type Floor = z.infer<typeof Floor>;

export const GateReason = z.object({
  check: z.enum(["rounds", "verdicts", "costly", "regression", "floor"]),
  outcome: z.enum(["failed", "inconclusive"]),
  message: z.string(),
});
export type GateReason = z.infer<typeof GateReason>;

export const GateDecision = z.object({
  outcome: z.enum(["passed", "failed", "inconclusive"]),
  passed: z.boolean(),
  reasons: z.array(GateReason).describe("Every reason why it did not pass."),
  margin: Share,
  floors: z.array(
    Floor.extend({ observed: Share.nullable().describe("Null with too few rounds.") }),
  ),
  unattended: z.object({ ready: z.boolean(), lacks: z.array(z.string()) }),
  warnings: z.array(z.string()),
});
export type GateDecision = z.infer<typeof GateDecision>;

export const GateResult = z.object({
  ...Basis.shape,
  ...GateDecision.shape,
  candidate: Side,
  baseline: Side.nullable(),
  comparison: Contrast.nullable(),
});
export type GateResult = z.infer<typeof GateResult>;
