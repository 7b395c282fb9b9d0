import { z } from "zod";
import { Coverage } from "../audit.ts";
import { Sitting } from "../council.ts";
import { TruthDescription } from "../description.ts";
import { Failure } from "../error.ts";
import { FingerprintSummary } from "../fingerprint.ts";
import { JudgeRef, JudgeSummary } from "../judge.ts";
import { PlanSummary } from "../plan-summary.ts";
import { CaseId, Hash, Name } from "../primitives.ts";
import { Publication, PublicationPreview } from "../publication.ts";
import { Estimate } from "../running.ts";
import { Weakness } from "../sanity.ts";
import { PushWaiver, SecretFinding } from "../secrets.ts";
import { CertifiedBounds } from "../spot-check.ts";
import { Destination, StandingRejection } from "../standing.ts";
import { Checkpoint, Gate, Resolution, UnmetGate } from "../statement.ts";
import { Changes, SignedWaiver } from "../versions.ts";
import type { RouteTable } from "./route.ts";

export const CheckpointView = z.object({
  dataset: Name,
  version: z.int().positive(),
  hash: Hash.describe("Of the whole dataset. Signing takes it as `expect`."),
  subject: Hash.describe("Of the plan, environment or dataset that the statement names."),
  claims: Hash.nullable().describe("Of all else that is shown. Null if nothing can be signed."),
  blocked: Failure.nullable().describe("Why nothing can be signed."),
  signedBy: z.array(z.string()),
  isSigned: z.boolean().describe("It needs no more signatures. A push may still be owed."),
  isPassed: z.boolean(),
  canReject: z.boolean(),
  rejections: z.array(StandingRejection),
});
export type CheckpointView = z.infer<typeof CheckpointView>;

export const PlanView = CheckpointView.extend({
  plan: PlanSummary,
  changes: Changes.optional().describe("To the plan, since it was last approved."),
  estimate: Estimate,
  judge: JudgeSummary.pick({ name: true, pin: true, certificate: true, seats: true }).nullable(),
});
export type PlanView = z.infer<typeof PlanView>;

export const SampledCase = z.object({
  case: CaseId,
  task: z.string(),
  truth: z.array(z.string()),
  described: TruthDescription.optional(),
  pass: z
    .object({ run: Hash, variant: z.string(), reply: z.string(), described: z.string() })
    .optional(),
});
export type SampledCase = z.infer<typeof SampledCase>;

export const CertificateView = CheckpointView.extend({
  environment: Name,
  signersNeeded: z.int(),
  unmetGates: z.array(UnmetGate),
  waivers: z
    .array(UnmetGate.extend({ reason: z.string(), signer: z.string() }))
    .describe("Those already signed."),
  warnings: z.array(Weakness).describe("Loose checks that the plan does not refuse."),
  waitingBriefs: z.array(z.object({ case: CaseId, reason: z.string() })),
  changes: Changes,
  audit: z
    .object({
      coverage: Coverage,
      fingerprint: FingerprintSummary.optional(),
      independentVotes: z.number().nullable(),
      judge: JudgeRef.optional(),
      council: Sitting.optional(),
      wrongTruths: CertifiedBounds.optional(),
      resolutions: z.array(Resolution.omit({ evidence: true }).extend({ signer: z.string() })),
      sample: z.array(SampledCase),
    })
    .nullable()
    .describe("Null until these files and runs have been audited."),
});
export type CertificateView = z.infer<typeof CertificateView>;

export const PushView = CheckpointView.extend({
  environments: z.array(
    z.object({ name: Name, hash: Hash, certifiedBy: z.array(z.string()), openDisputes: z.int() }),
  ),
  judge: JudgeRef.optional(),
  waivers: z.array(SignedWaiver).describe("Those of the certificates that it rests on."),
  changes: Changes.nullable(),
  preview: PublicationPreview.nullable(),
  failure: Failure.optional().describe("Why the last attempt to commit or push did not succeed."),
  secrets: z.object({
    findings: z.array(SecretFinding),
    isGated: z.boolean().describe("The plan refuses the push unless they are waived."),
    waivedFor: z.string().optional().describe("The reason that the pin records."),
  }),
});
export type PushView = z.infer<typeof PushView>;

const OfDataset = z.object({ dataset: Name });
const Shown = OfDataset.extend({ expect: Hash.describe("The `hash` that was shown.") });
export const Signing = Shown.extend({ claims: Hash.describe("The `claims` that were shown.") });
export type Signing = z.infer<typeof Signing>;
const Recorded = z.object({});

export const CHECKPOINT_ROUTES = {
  "GET /api/checkpoint/plan": {
    summary: "Checkpoint 1: the plan, and what it may cost",
    input: OfDataset,
    output: PlanView,
  },
  "GET /api/checkpoint/certificate": {
    summary: "Checkpoint 2: what an environment's certificate would say",
    input: OfDataset.extend({ environment: Name }),
    output: CertificateView,
  },
  "GET /api/checkpoint/push": {
    summary: "Checkpoint 3: the pin, and what would be committed and pushed",
    input: OfDataset.extend(Destination.shape),
    output: PushView,
  },
  "GET /api/checkpoint/changes": {
    summary: "What changed since a checkpoint was shown with this hash",
    input: OfDataset.extend({ since: Hash }),
    output: Changes,
  },
  "POST /api/approve-plan": {
    summary: "Sign the plan. It answers once that is recorded, and the work goes on",
    input: Signing,
    output: Recorded,
  },
  "POST /api/certify": {
    summary: "Sign an environment, over any gates that are waived",
    input: Signing.extend({
      environment: Name,
      waive: z.array(Gate).optional(),
      reason: z.string().optional(),
    }),
    output: Recorded,
  },
  "POST /api/approve-push": {
    summary: "Sign the pin, then commit, tag and push",
    input: Signing.extend({ ...Destination.shape, ...PushWaiver.shape }),
    output: z.object({ publication: Publication.optional() }),
  },
  "POST /api/reject": {
    summary: "Say no at a checkpoint, and record why",
    input: Shown.extend({
      checkpoint: Checkpoint,
      environment: Name.optional(),
      reason: z.string(),
    }),
    output: Recorded,
  },
} satisfies RouteTable;
