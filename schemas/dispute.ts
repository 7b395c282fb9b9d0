import { z } from "zod";
import { Finding } from "./audit.ts";
import { Case } from "./case.ts";
import { DescribedRuling } from "./council.ts";
import { TruthDescription } from "./description.ts";
import { Gap } from "./gap.ts";
import { CaseId, Count, Hash, Name } from "./primitives.ts";
import { DescribedResolution, Seen } from "./resolving.ts";

export const DisputeState = z.enum(["open", "resolved", "waived", "below-threshold"]);
export type DisputeState = z.infer<typeof DisputeState>;

export const UNRESOLVED_STATES: readonly DisputeState[] = ["open", "waived"];

/** A finding, and where it stands given what people have signed. */
export const Dispute = Finding.extend({
  environment: Name,
  state: DisputeState,
  drawn: z.literal(true).optional().describe("It is in the sample of a spot check."),
});
export type Dispute = z.infer<typeof Dispute>;

export const Key = z.object({
  criterion: z.string(),
  check: z.string(),
  expected: z.string(),
  accept: z.array(z.string()),
});
export type Key = z.infer<typeof Key>;

export const DescribedDispute = Dispute.extend({ council: DescribedRuling.optional() });

export const ListedDispute = DescribedDispute.extend({
  task: z.string().nullable().describe("Null once the case is dropped."),
  keys: z.array(Key).describe("As the case has them now."),
  truth: TruthDescription.optional().describe("Its events are looked up if one case is asked for."),
  correction: z
    .object({ criterion: z.string(), value: z.string() })
    .optional()
    .describe("The answer that the runs agree on against the key, to be checked against a source."),
  resolutions: z
    .array(DescribedResolution.extend({ signer: z.string() }))
    .describe("Those that hold."),
});
export type ListedDispute = z.infer<typeof ListedDispute>;

export const AuditBasis = z
  .enum(["recorded", "live", "outdated", "none"])
  .describe(
    "`live` was computed just now, because files or runs are newer than the record. `outdated` is a record of earlier files.",
  );
export type AuditBasis = z.infer<typeof AuditBasis>;

export const DisputeList = z.object({
  dataset: Name,
  hash: Hash,
  environments: z.array(
    z.object({
      name: Name,
      audit: AuditBasis,
      runs: Count,
      variants: Count,
      independentVotes: z
        .number()
        .optional()
        .describe("What its variants are worth, given how alike they err."),
    }),
  ),
  counts: z.record(DisputeState.exclude(["resolved"]), Count).describe("Listed or not."),
  undecidedSample: Count.optional().describe("Drawn cases that wait. `counts` leaves them out."),
  disputes: z.array(ListedDispute),
  gaps: z.array(Gap).optional().describe("Of the runs that are in the store."),
});
export type DisputeList = z.infer<typeof DisputeList>;

export const ReviewedResolution = DescribedResolution.extend({
  signer: z.string(),
  signedAt: z.string().describe("By the signer's own clock."),
  statement: Hash,
  holds: z.boolean(),
  isUndone: z.boolean(),
});
export type ReviewedResolution = z.infer<typeof ReviewedResolution>;

/** All that a person needs to decide one case. */
export const CaseReview = z.object({
  case: CaseId,
  environment: Name,
  content: Case.nullable().describe("Null once it is dropped."),
  criteria: z.array(z.object({ id: z.string(), yaml: z.string() })).describe("Ready to revise."),
  disputedCriterion: z.string().optional().describe("The one that its dispute is about."),
  truth: TruthDescription.optional(),
  options: z.record(z.string(), z.string()).describe("What the task lists as A, B, C…"),
  clock: z.string().optional(),
  hasTables: z.boolean(),
  dispute: DescribedDispute.nullable().describe("Null if the audit holds nothing against it."),
  resolutions: z.array(ReviewedResolution).describe("Those that were not undone, oldest first."),
  history: z.array(ReviewedResolution).describe("The same, with the undos and what they undid."),
  seen: Seen,
});
export type CaseReview = z.infer<typeof CaseReview>;
