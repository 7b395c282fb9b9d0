import { z } from "zod";
import { BriefStanding, DraftingSummary } from "./drafting.ts";
import { Failure, Problem } from "./error.ts";
import { CaseId, Count, FormatVersion, Hash, Name } from "./primitives.ts";
import { SpotCheckWork, WrongTruths } from "./spot-check.ts";
import { Checkpoint, Resolution, UnmetGate } from "./statement.ts";

export const Stage = z.enum(["plan", "working", "certify", "push", "pinned"]);
export type Stage = z.infer<typeof Stage>;

/** A case that people decided differently, each without having seen the other's resolution. */
export const Conflict = z.object({
  case: CaseId,
  environment: Name,
  resolutions: z.array(Resolution.extend({ signer: z.string(), statement: Hash })),
});
export type Conflict = z.infer<typeof Conflict>;

export const EnvironmentStanding = z.object({
  name: z.string(),
  hash: Hash,
  state: z.enum(["draft", "audited", "certified", "void"]),
  cases: Count,
  briefs: z.array(BriefStanding),
  runs: Count.describe("The runs that its audit rests on."),
  missingRuns: Count.describe("The runs that `start` would make. None once it is certified."),
  missingVerdicts: Count.describe("What the judge has still to decide of the runs that exist."),
  openDisputes: Count,
  needsAudit: z
    .boolean()
    .describe(
      "Its files, runs or verdicts are newer than any audit, or its audit's method is outdated.",
    ),
  awaitsCouncil: z.boolean().describe("`start` would put it, or its disputes, before the council."),
  unmetGates: z.array(UnmetGate),
  certifiedBy: z.array(z.string()),
  problems: z.array(Problem),
});
export type EnvironmentStanding = z.infer<typeof EnvironmentStanding>;

export const StandingRejection = z.object({
  checkpoint: Checkpoint,
  environment: z.string().optional(),
  signer: z.string(),
  reason: z.string(),
});
export type StandingRejection = z.infer<typeof StandingRejection>;

export const NextStep = z.object({ command: z.string(), why: z.string() });
export type NextStep = z.infer<typeof NextStep>;

/** What the workspace's model calls have cost, over all datasets and all time. */
export const Spend = z.object({
  usd: z.number(),
  unpricedCalls: Count.describe("Calls of unknown price, which `usd` leaves out."),
  budgetUsd: z.number().nullable(),
});
export type Spend = z.infer<typeof Spend>;

/** Where a dataset stands. Derived from its files, its records and the store; never stored. */
export const Standing = z.object({
  dataset: z.string(),
  version: z.int().positive().describe("The version that is pinned, or being made."),
  stage: Stage,
  hash: Hash,
  plan: z.object({ hash: Hash, approvedBy: z.string().nullable(), signers: Count }),
  environments: z.array(EnvironmentStanding),
  drafting: DraftingSummary.nullable().describe("Null if there are no briefs."),
  paused: z.enum(["budget", "cancelled"]).nullable().describe("Why runs or verdicts stay missing."),
  spend: Spend,
  cannotRun: Failure.nullable().describe("What is wrong with the variants, judge or settings."),
  newestPin: z.object({ version: z.int().positive(), hash: Hash }).nullable(),
  awaitsPush: z.boolean().describe("It is pinned, and its commit or push has not succeeded yet."),
  pushFailure: Failure.optional().describe("Why the last attempt at that did not succeed."),
  rejections: z.array(StandingRejection).describe("Those that no approval has answered."),
  conflicts: z.array(Conflict),
  wrongTruths: WrongTruths.nullable().describe("Null if it has no spot check."),
  spotCheck: SpotCheckWork.optional().describe(
    "Absent if none was made, and no gate asks for one.",
  ),
  waitingEvents: Count.optional().describe("Those that runs have hit and that have no label."),
  ignoredRecords: z.array(Problem),
  next: z.array(NextStep),
});
export type Standing = z.infer<typeof Standing>;

export const Destination = z.object({
  branch: z.string().optional().describe("A review branch, in place of the current one."),
  remote: z.string().optional(),
});
export type Destination = z.infer<typeof Destination>;

/** .groundseal/pushes/D.json: an approved push that is still owed. */
export const PendingPush = z.object({
  version: FormatVersion,
  hash: Hash,
  author: z.string(),
  ...Destination.shape,
  failure: Failure.optional().catch(undefined).describe("Of the last attempt."),
});
export type PendingPush = z.infer<typeof PendingPush>;

/** Something that only a person can move on. */
export const ToDo = z.object({
  kind: z.enum(["files", "plan", "start", "briefs", "disputes", "certify", "push", "rejection"]),
  dataset: z.string(),
  checkpoint: Checkpoint.optional().describe("The one that was rejected."),
  spotCheck: z.enum(["draw", "seed", "decide"]).optional().describe("The part of one that is due."),
  environment: z.string().optional(),
  title: z.string(),
  detail: z.string(),
  isMine: z.boolean().describe("False if it takes a role that I lack, or a second signer."),
});
export type ToDo = z.infer<typeof ToDo>;
