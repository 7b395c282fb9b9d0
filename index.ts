// The library: the same functions that the commands call.
export { compare, type CompareOptions } from "./core/comparing/compare.ts";
export { gate, type GateOptions } from "./core/comparing/gate.ts";
export { compareVersions, type MovementOptions } from "./core/comparing/movement.ts";
export type { Comparison, GateResult, Movement } from "./schemas/comparison.ts";
export { openDataset } from "./core/dataset/load.ts";
export type { EvidenceView, QueryOutcome } from "./core/environments/engine.ts";
export { openEvidence, type Evidence } from "./core/environments/evidence.ts";
export { exportResults, type ResultsExport } from "./core/exporting/export-results.ts";
export { exportRuns, type RunsExport } from "./core/exporting/runs/export-runs.ts";
export {
  proposeResults,
  signResults,
  type ResultsProposal,
} from "./core/exporting/statement/sign-results.ts";
export { verifyResults } from "./core/exporting/statement/verify-results.ts";
export type { ResultLine, ResultsFormat } from "./schemas/export.ts";
export type { ResultsSigned, ResultsVerification } from "./schemas/results-statement.ts";
export { GroundsealError } from "./core/errors.ts";
export { grade, type GradeOptions } from "./core/grading/grade.ts";
export { importCases, type ImportCasesOptions } from "./core/importing/import-cases.ts";
export { importRuns, type ImportRunsOptions } from "./core/importing/import-runs.ts";
export { verifyDataset, type VerifyDatasetOptions } from "./core/integrity/verify-dataset.ts";
export type { VerifyOptions } from "./core/integrity/verify.ts";
export { report, type ReportOptions } from "./core/results/report.ts";
export { findSigner, type SignerOptions } from "./core/records/signer.ts";
export type { Signer } from "./core/records/signing.ts";
export { initWorkspace, type InitOptions } from "./core/setup/init.ts";
export { addSigner, type NewSigner } from "./core/signers/add.ts";
export { listSigners } from "./core/signers/list.ts";
export { proposeRetirement, retireSigner, type RetirementProposal } from "./core/signers/retire.ts";
export {
  proposeRevocation,
  revokeSigner,
  type RevocationProposal,
  type RevocationRequest,
} from "./core/signers/revoke.ts";
export { versionLog } from "./core/versions/log.ts";
export { diffVersions, type DiffOptions } from "./core/versions/pinned.ts";
export { openWorkspace, type Workspace } from "./core/workspace/workspace.ts";
export type { Flip } from "./schemas/flip.ts";
export type { Grading } from "./schemas/grading.ts";
export { predict, withdrawPrediction, type PredictOptions } from "./core/predictions/predict.ts";
export type { PredictedFlip, Prediction, PredictionCheck } from "./schemas/prediction.ts";
export type { CasesImported, RunsImported } from "./schemas/import.ts";
export type { Report, VariantResult } from "./schemas/report.ts";
export type { Verification } from "./schemas/verification.ts";
export type { Review } from "./core/checkpoints/review.ts";
export { datasetStatus } from "./core/standing/status.ts";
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
export { listDisputes, type ListOptions } from "./core/audit/list-disputes.ts";
export { previewResolutions } from "./core/resolving/preview.ts";
export { readRequests } from "./core/resolving/read-requests.ts";
export type { ResolutionRequest } from "./core/resolving/request.ts";
export { resolveCases, type ResolveOptions } from "./core/resolving/resolve.ts";
export type { Dispute, DisputeList } from "./schemas/dispute.ts";
export type { ResolutionPreview, Resolved } from "./schemas/resolving.ts";
export { parseEsql } from "./core/esql/parse.ts";
export type { Query as EsqlQuery } from "./core/esql/tree.ts";
export { parseSigma } from "./core/sigma/parse.ts";
export { sigmaToSql } from "./core/sigma/translate.ts";
export type { SigmaRule } from "./core/sigma/tree.ts";
export { cancelRuns } from "./core/runs/cancel.ts";
export { tryCase, type TryOptions } from "./core/runs/try-case.ts";
export type { RunsMade, Trial } from "./schemas/running.ts";
export type { RunOptions } from "./temporal/run.ts";
export { askJudge, type Asked } from "./core/judges/ask.ts";
export { loadJudge, type Judge } from "./core/judges/load.ts";
export type { Question } from "./core/judges/prompt.ts";
export type { JudgeSummary } from "./schemas/judge.ts";
export { judgeCertificate, type JudgeCertificate } from "./core/judges/certificates.ts";
export { certifyJudge, type CertifyJudgeOptions } from "./core/judges/testing/certify-judge.ts";
export { labelRun, type LabelRequest } from "./core/judges/testing/label-run.ts";
export { testSavedVerdicts, type TestRequest } from "./core/judges/testing/test-saved.ts";
export type { JudgeCertified, JudgeTest, RunLabelled } from "./schemas/judge-test.ts";
export { sanityReport } from "./core/sanity/sanity-report.ts";
export type { SanityReport, Weakness } from "./schemas/sanity.ts";
