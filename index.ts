// The library: the same functions that the commands call.
export { compare, type CompareOptions } from "./core/results/comparing/compare.ts";
export { gate, type GateOptions } from "./core/results/comparing/gate.ts";
export { compareVersions, type MovementOptions } from "./core/results/comparing/movement.ts";
export type { Comparison, GateResult, Movement } from "./schemas/comparison.ts";
export { openDataset } from "./core/grading/loading/load.ts";
export type { EvidenceView, QueryOutcome } from "./core/environments/engine/engine.ts";
export { openEvidence, type Evidence } from "./core/environments/evidence/evidence.ts";
export { exportResults, type ResultsExport } from "./core/results/exporting/export-results.ts";
export { exportRuns, type RunsExport } from "./core/results/exporting/runs/export-runs.ts";
export {
  proposeResults,
  signResults,
  type ResultsProposal,
} from "./core/results/exporting/statement/sign-results.ts";
export { verifyResults } from "./core/results/exporting/statement/verify-results.ts";
export type { ResultLine, ResultsFormat } from "./schemas/export.ts";
export type { ResultsSigned, ResultsVerification } from "./schemas/results-statement.ts";
export { GroundsealError } from "./core/base/errors.ts";
export { grade, type GradeOptions } from "./core/grading/grades/grade.ts";
export { importCases, type ImportCasesOptions } from "./core/grading/importing/import-cases.ts";
export { importRuns, type ImportRunsOptions } from "./core/results/importing/import-runs.ts";
export { verifyDataset, type VerifyDatasetOptions } from "./core/grading/loading/verify-dataset.ts";
export type { VerifyOptions } from "./core/dataset/integrity/verify.ts";
export { report, type ReportOptions } from "./core/results/scores/report.ts";
export { findSigner, type SignerOptions } from "./core/base/records/signer.ts";
export type { Signer } from "./core/base/records/signing.ts";
export { initWorkspace, type InitOptions } from "./core/pipeline/setup/init.ts";
export { addSigner, type NewSigner } from "./core/pipeline/signers/add.ts";
export { listSigners } from "./core/pipeline/signers/list.ts";
export {
  proposeRetirement,
  retireSigner,
  type RetirementProposal,
} from "./core/pipeline/signers/retire.ts";
export {
  proposeRevocation,
  revokeSigner,
  type RevocationProposal,
  type RevocationRequest,
} from "./core/pipeline/signers/revoke.ts";
export { versionLog } from "./core/pipeline/versions/log.ts";
export { diffVersions, type DiffOptions } from "./core/pipeline/versions/pinned.ts";
export { openWorkspace, type Workspace } from "./core/base/workspace/workspace.ts";
export type { Flip } from "./schemas/flip.ts";
export type { Grading } from "./schemas/grading.ts";
export {
  predict,
  withdrawPrediction,
  type PredictOptions,
} from "./core/grading/predictions/predict.ts";
export type { PredictedFlip, Prediction, PredictionCheck } from "./schemas/prediction.ts";
export type { CasesImported, RunsImported } from "./schemas/import.ts";
export type { Report, VariantResult } from "./schemas/report.ts";
export type { Verification } from "./schemas/verification.ts";
export type { Review } from "./core/pipeline/checkpoints/review.ts";
export { datasetStatus } from "./core/pipeline/standing/status.ts";
export type { Outcome } from "./schemas/outcome.ts";
export type { Standing } from "./schemas/standing.ts";
export { openPipeline, type Pipeline, type SigningOptions } from "./temporal/pipeline.ts";
export type {
  Initialisation,
  SignerAdded,
  SignerList,
  SignerRetired,
  SignerRevoked,
} from "./schemas/signers.ts";
export type { VersionDiff, VersionLog } from "./schemas/versions.ts";
export { listDisputes, type ListOptions } from "./core/audit/disputes/list-disputes.ts";
export { previewResolutions } from "./core/pipeline/resolving/preview.ts";
export { readRequests } from "./core/pipeline/resolving/read-requests.ts";
export type { ResolutionRequest } from "./core/pipeline/resolving/request.ts";
export { resolveCases, type ResolveOptions } from "./core/pipeline/resolving/resolve.ts";
export type { Dispute, DisputeList } from "./schemas/dispute.ts";
export type { ResolutionPreview, Resolved } from "./schemas/resolving.ts";
export { parseEsql } from "./core/environments/esql/parse.ts";
export type { Query as EsqlQuery } from "./core/environments/esql/tree.ts";
export { parseSigma } from "./core/environments/sigma/parse.ts";
export { sigmaToSql } from "./core/environments/sigma/translate.ts";
export type { SigmaRule } from "./core/environments/sigma/tree.ts";
export { cancelRuns } from "./core/running/runs/cancel.ts";
export { tryCase, type TryOptions } from "./core/pipeline/trying/try-case.ts";
export type { RunsMade, Trial } from "./schemas/running.ts";
export type { RunOptions } from "./temporal/run.ts";
export { askJudge, type Asked } from "./core/grading/judges/ask.ts";
export { loadJudge, type Judge } from "./core/grading/judges/load.ts";
export type { Question } from "./core/grading/judges/prompt.ts";
export type { JudgeSummary } from "./schemas/judge.ts";
export { judgeCertificate, type JudgeCertificate } from "./core/grading/judges/certificates.ts";
export {
  certifyJudge,
  type CertifyJudgeOptions,
} from "./core/grading/judges/testing/certify-judge.ts";
export { labelRun, type LabelRequest } from "./core/grading/judges/testing/label-run.ts";
export { testSavedVerdicts, type TestRequest } from "./core/grading/judges/testing/test-saved.ts";
export type { JudgeCertified, JudgeTest, RunLabelled } from "./schemas/judge-test.ts";
export { sanityReport } from "./core/audit/sanity/sanity-report.ts";
export type { SanityReport, Weakness } from "./schemas/sanity.ts";
