// Where a dataset stands, and the checkpoints on its way to a pin.
export {
  acceptCertificates,
  acceptStatement,
  pushPin,
  requireEvidenceAsSigned,
} from "./checkpoints/accept.ts";
export type { CertificateRequest } from "./checkpoints/certificate.ts";
export {
  awaitingCertificate,
  prepareCertificates,
  sampleAcross,
  type CertificateReview,
  type CertificateReviews,
  type CertificatesRequest,
} from "./checkpoints/certify-many.ts";
export {
  draftRejection,
  situationOf,
  type CheckpointKind,
  type DraftOf,
  type RejectionRequest,
  type Situation,
} from "./checkpoints/claims.ts";
export { gradeAndAudit, isDraftValid, isOnlyComputed } from "./checkpoints/computed-work.ts";
export { judgeAhead, plannedRuns, summarisePlan } from "./checkpoints/plan-summary.ts";
export {
  changesSinceCertificate,
  describeSample,
  prepareReview,
  type CheckpointRequest,
  waiversUnder,
  type Review,
} from "./checkpoints/review.ts";
export { signReview } from "./checkpoints/sign-review.ts";
export { finishSubmissions, submitStatement } from "./checkpoints/submissions.ts";
export { collectAudit, fileAudit } from "./kits/audits.ts";
export { packDatasetKit, packJudgeKit, withKit } from "./kits/kit.ts";
export { refuseIgnoredFiles } from "./publishing/contents.ts";
export { currentFacts, gatherFacts, type Facts } from "./standing/facts.ts";
export { describeReading } from "./standing/spot-checks.ts";
export { deriveStanding, pendingWorkOf } from "./standing/standing.ts";
export { datasetStatus, statusFrom } from "./standing/status.ts";
export { toDosOf, type Person } from "./standing/to-dos.ts";
export { remarkOn, STAGES } from "./standing/wording.ts";
export { diffDatasets, diffWithin } from "./versions/diff.ts";
export { diffVersions, versionLog, type DiffOptions } from "./versions/history.ts";
