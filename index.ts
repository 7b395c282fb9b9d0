// The library: the same functions that the commands call, and the types that they take and return.

// Workspaces, and the error that every function throws.
export { GroundsealError } from "./core/base/errors.ts";
export { openWorkspace, type Workspace } from "./core/base/workspace/workspace.ts";
export { initWorkspace, type InitOptions } from "./core/pipeline/setup/init.ts";
export type { ErrorCode } from "./schemas/error-codes.ts";
export type { Problem } from "./schemas/error.ts";
export type { Hash } from "./schemas/primitives.ts";

// The people who may sign.
export { findSigner, type SignerOptions } from "./core/base/records/signer.ts";
export { addSigner, type NewSigner } from "./core/pipeline/signers/signers-file.ts";
export { listSigners } from "./core/pipeline/signers/signers-file.ts";
export {
  proposeRetirement,
  retireSigner,
  type RetirementProposal,
} from "./core/pipeline/signers/withdraw.ts";
export {
  proposeRevocation,
  revokeSigner,
  type RevocationProposal,
  type RevocationRequest,
} from "./core/pipeline/signers/withdraw.ts";
export type { SignerEntry } from "./core/base/records/allowed-signers.ts";
export type { Signer } from "./core/base/records/signing.ts";
export type { Trust } from "./core/base/records/trust.ts";
export type {
  Initialisation,
  SignerAdded,
  SignerList,
  SignerRetired,
  SignerRevoked,
} from "./schemas/signers.ts";

// Datasets: importing cases and runs, opening and verifying.
export { importCases, type ImportCasesOptions } from "./core/grading/importing/import-cases.ts";
export { openDataset } from "./core/grading/loading/load.ts";
export { verifyDataset, type VerifyDatasetOptions } from "./core/grading/loading/verify-dataset.ts";
export { importRuns, type ImportRunsOptions } from "./core/results/importing/import-runs.ts";
export type { ReadOptions } from "./core/base/rows/text-file.ts";
export type { Importer } from "./core/dataset/importing/importer.ts";
export type { VerifyOptions } from "./core/dataset/integrity/verify.ts";
export type { Dataset, Environment } from "./core/dataset/loading/dataset.ts";
export type { ImportLogsOptions } from "./core/results/importing/logs/options.ts";
export type { Task } from "./schemas/case.ts";
export type { CasesImported, RunsImported } from "./schemas/import.ts";
export type { Verification } from "./schemas/verification.ts";

// Evidence, and the languages that query it.
export { parseEsql, type EsqlError, type ParsedEsql } from "./core/environments/esql/parse.ts";
export { openEvidence, type Evidence } from "./core/environments/evidence/evidence.ts";
export { parseSigma } from "./core/environments/sigma/parse.ts";
export { sigmaToSql } from "./core/environments/sigma/translate.ts";
export type {
  Engine,
  EvidenceView,
  QueryOptions,
  QueryOutcome,
  Simulation,
} from "./core/environments/engine/engine.ts";
export type { Query as EsqlQuery } from "./core/environments/esql/tree.ts";
export type { Outcome as SigmaOutcome } from "./core/environments/sigma/rule-error.ts";
export type { SigmaRule } from "./core/environments/sigma/tree.ts";
export type { EvidenceDescription, QueryResult } from "./schemas/query.ts";
export type { SigmaMapping } from "./schemas/sigma.ts";

// The pipeline: where a dataset stands, its checkpoints and its versions.
export { datasetStatus } from "./core/pipeline/standing/status.ts";
export { versionLog } from "./core/pipeline/versions/history.ts";
export { diffVersions, type DiffOptions } from "./core/pipeline/versions/history.ts";
export { openPipeline, type Pipeline, type SigningOptions } from "./temporal/pipeline.ts";
export type { CertificateRequest } from "./core/pipeline/checkpoints/certificate.ts";
export type { DraftOf, Situation } from "./core/pipeline/checkpoints/claims.ts";
export type { RejectionRequest } from "./core/pipeline/checkpoints/claims.ts";
export type { Review } from "./core/pipeline/checkpoints/review.ts";
export type { Outcome } from "./schemas/outcome.ts";
export type { PublicationPreview } from "./schemas/publication.ts";
export type { Destination, Standing } from "./schemas/standing.ts";
export type { Checkpoint, Gate, Role, Subject, Tag } from "./schemas/statement.ts";
export type { Changes, VersionDiff, VersionLog } from "./schemas/versions.ts";
export type { LinkSource } from "./temporal/link-source.ts";
export type { Listener as PipelineListener } from "./temporal/link.ts";

// Running agents.
export { tryCase, type TryOptions } from "./core/pipeline/trying/try-case.ts";
export { cancelRuns } from "./core/running/runs/cancel.ts";
export type { Cancelled, RunsMade, Trial } from "./schemas/running.ts";
export type { CallRemarks, Step } from "./schemas/transcript.ts";
export type { RunOptions } from "./temporal/run.ts";

// Judges: asking, testing and certifying them.
export { askJudge, type Asked } from "./core/grading/judges/ask.ts";
export { judgeCertificate, type JudgeCertificate } from "./core/grading/judges/certificates.ts";
export { loadJudge, type Judge } from "./core/grading/judges/load.ts";
export {
  certifyJudge,
  type CertifyJudgeOptions,
  type JudgeReview,
} from "./core/grading/judge-testing/certify-judge.ts";
export { labelRun, type LabelRequest } from "./core/grading/judge-testing/label-run.ts";
export { testSavedVerdicts, type TestRequest } from "./core/grading/judge-testing/test-saved.ts";
export type { AskOptions } from "./core/grading/judges/call-seat.ts";
export type { Question } from "./core/grading/judges/prompt.ts";
export type { TrackRecord } from "./core/grading/judge-testing/freshness.ts";
export type { TestResult } from "./core/grading/judge-testing/test-records.ts";
export type { Vote } from "./core/grading/judges/votes.ts";
export type { Layer } from "./schemas/criteria/common.ts";
export type {
  Agreement,
  JudgeCertified,
  JudgeTest,
  Label,
  RunLabelled,
} from "./schemas/judge-test.ts";
export type { JudgeLimits, JudgeRef, JudgeSummary } from "./schemas/judge.ts";

// Grading, and predicting what a change will flip.
export { grade, type GradeOptions } from "./core/grading/grades/grade.ts";
export { predict, withdrawPrediction, type PredictOptions } from "./core/grading/grades/predict.ts";
export type { GradedCase } from "./core/grading/grades/grade-cases.ts";
export type { Flip } from "./schemas/flip.ts";
export type { Grading } from "./schemas/grading.ts";
export type { JudgeOrder, Judged } from "./schemas/pipeline.ts";
export type { PredictedFlip, Prediction, PredictionCheck } from "./schemas/prediction.ts";

// Doubting the truth, and resolving disputes.
export { listDisputes, type ListOptions } from "./core/audit/disputes/list-disputes.ts";
export { sanityReport } from "./core/audit/sanity/check-sanity.ts";
export { previewResolutions } from "./core/pipeline/resolving/preview.ts";
export { readRequests, type RowDefaults } from "./core/pipeline/resolving/read-requests.ts";
export { resolveCases, type ResolveOptions } from "./core/pipeline/resolving/resolve.ts";
export type { ResolutionRequest } from "./core/pipeline/resolving/request.ts";
export type { Dispute, DisputeList } from "./schemas/dispute.ts";
export type { ResolutionPreview, Resolved, Seen } from "./schemas/resolving.ts";
export type { SanityReport, Weakness } from "./schemas/sanity.ts";

// Reports, comparisons and release gates.
export { compare, type CompareOptions } from "./core/results/comparing/compare.ts";
export { gate, type GateOptions } from "./core/results/comparing/gate.ts";
export { compareVersions, type MovementOptions } from "./core/results/comparing/movement.ts";
export { report, type ReportOptions } from "./core/results/scores/score.ts";
export type { GateTerms } from "./core/results/comparing/gate.ts";
export type { GatherOptions } from "./core/results/scores/gather.ts";
export type { Comparison, Floor, GateResult, Movement } from "./schemas/comparison.ts";
export type { Report, VariantResult } from "./schemas/report.ts";

// Exports and signed results.
export { exportResults, type ResultsExport } from "./core/results/exporting/export-results.ts";
export { exportRuns, type RunsExport } from "./core/results/exporting/runs/export-runs.ts";
export {
  proposeResults,
  signResults,
  type ResultsProposal,
} from "./core/results/exporting/statement/sign-results.ts";
export { verifyResults } from "./core/results/exporting/statement/verify-results.ts";
export type { RecomputeOptions } from "./core/results/exporting/statement/recompute.ts";
export type { ResultLine, ResultsFormat } from "./schemas/export.ts";
export type {
  ResultsClaims,
  ResultsSigned,
  ResultsVerification,
} from "./schemas/results-statement.ts";
