// The library: the same functions that the commands call, and the types that they take and return.

// Workspaces, and the error that every function throws.
export { GroundsealError } from "./core/base/errors.ts";
export { openWorkspace, type Workspace } from "./core/base/workspace.ts";
export {
  addSigner,
  initWorkspace,
  listSigners,
  proposeRetirement,
  proposeRevocation,
  retireSigner,
  revokeSigner,
  type InitOptions,
  type NewSigner,
  type RetirementProposal,
  type RevocationProposal,
  type RevocationRequest,
} from "./core/pipeline/setup.ts";
export type { ErrorCode } from "./schemas/error-codes.ts";
export type { Problem, Remedy } from "./schemas/error.ts";
export type { Hash } from "./schemas/primitives.ts";

// The people who may sign.
export {
  findSigner,
  type Signer,
  type SignerEntry,
  type SignerOptions,
  type Trust,
} from "./core/base/records.ts";
export type {
  Initialisation,
  SignerAdded,
  SignerList,
  SignerRetired,
  SignerRevoked,
} from "./schemas/signers.ts";

// Datasets: importing cases and runs, opening and verifying.
export {
  importCases,
  openDataset,
  verifyDataset,
  type ImportCasesOptions,
  type VerifyDatasetOptions,
} from "./core/grading/datasets.ts";
export {
  exportResults,
  exportRuns,
  importRuns,
  proposeResults,
  signResults,
  verifyResults,
  type ImportLogsOptions,
  type ImportRunsOptions,
  type RecomputeOptions,
  type ResultsExport,
  type ResultsProposal,
  type RunsExport,
} from "./core/results/transfer.ts";
export type { ReadOptions } from "./core/base/reading.ts";
export type { Importer } from "./core/dataset/editing.ts";
export type { VerifyOptions } from "./core/dataset/integrity.ts";
export type { Dataset, Environment } from "./core/dataset/cases.ts";
export type { Task } from "./schemas/case.ts";
export type { CasesImported, RunsImported } from "./schemas/import.ts";
export type { Verification } from "./schemas/verification.ts";

// Evidence, and the languages that query it.
export {
  importEvidence,
  type DateOrder,
  type ImportEvidenceOptions,
} from "./core/environments/importing.ts";
export { lookUpPseudonyms } from "./core/environments/pseudonyms.ts";
export type { Pseudonym } from "./schemas/pseudonyms.ts";
export type { LocalLanguage } from "./schemas/environment.ts";
export type { KustoType } from "./schemas/kusto-load.ts";
export type { EvidenceImported } from "./schemas/evidence-import.ts";
export {
  parseEsql,
  parseSigma,
  sigmaToSql,
  type EsqlError,
  type Outcome as SigmaOutcome,
  type ParsedEsql,
  type Query as EsqlQuery,
  type SigmaRule,
} from "./core/environments/languages.ts";
export {
  openEvidence,
  type Alteration,
  type Engine,
  type EventSearch,
  type Evidence,
  type EvidenceView,
  type IdColumns,
  type Occurrence,
  type QueryOptions,
  type QueryOutcome,
  type Replacement,
  type Simulation,
} from "./core/environments/evidence.ts";
export type { EvidenceDescription, QueryResult } from "./schemas/query.ts";
export type { SigmaMapping } from "./schemas/sigma.ts";

// The pipeline: where a dataset stands, its checkpoints and its versions.
export {
  datasetStatus,
  diffVersions,
  versionLog,
  type CertificateRequest,
  type CertificateReview,
  type CertificateReviews,
  type DiffOptions,
  type DraftOf,
  type RejectionRequest,
  type Review,
  type Situation,
} from "./core/pipeline/certifying.ts";
export {
  openPipeline,
  type ManySigningOptions,
  type Pipeline,
  type SigningOptions,
} from "./temporal/pipeline.ts";
export type { Outcome } from "./schemas/outcome.ts";
export type { PublicationPreview } from "./schemas/publication.ts";
export type { PushWaiver, SecretFinding, SecretsWaiver } from "./schemas/secrets.ts";
export type { SpotCheck, SpotCheckPreview, WrongTruths } from "./schemas/spot-check.ts";
export type { Destination, Standing } from "./schemas/standing.ts";
export type { Checkpoint, Gate, Role, Subject, Tag } from "./schemas/statement.ts";
export type { Changes, VersionDiff, VersionLog } from "./schemas/versions.ts";
export type { LinkSource } from "./temporal/link-source.ts";
export type { Listener as PipelineListener } from "./temporal/link.ts";

// Running agents.
export {
  previewResolutions,
  readRequests,
  resolveCases,
  spotCheck,
  type SpotCheckOptions,
  tryCase,
  exportDisputes,
  type ExportDisputesOptions,
  type ResolutionRequest,
  type RowStamp,
  type ResolveOptions,
  type RowDefaults,
  type TryOptions,
} from "./core/pipeline/reviewing.ts";
export { serveCases, type CaseServer, type ServeCasesOptions } from "./core/pipeline/serving.ts";
export type { CasesServed } from "./schemas/outside.ts";
export { cancelRuns } from "./core/running/runs.ts";
export type { Cancelled, RunsMade, Trial } from "./schemas/running.ts";
export type { CallRemarks, Step } from "./schemas/transcript.ts";
export type { RunOptions } from "./temporal/run.ts";

// Judges: asking, testing and certifying them.
export {
  askJudge,
  certifyJudge,
  judgeCertificate,
  labelRun,
  loadJudge,
  testSavedVerdicts,
  type Asked,
  type AskOptions,
  type CertifyJudgeOptions,
  type Judge,
  type JudgeCertificate,
  type JudgeReview,
  type LabelRequest,
  type Question,
  type TestRequest,
  type TestResult,
  type TrackRecord,
  type Vote,
} from "./core/grading/judges.ts";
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
export {
  grade,
  predict,
  withdrawPrediction,
  type GradedCase,
  type GradeOptions,
  type PredictOptions,
} from "./core/grading/grades.ts";
export type { Flip, MendedCheck } from "./schemas/flip.ts";
export type { Grading } from "./schemas/grading.ts";
export type { JudgeOrder, Judged } from "./schemas/pipeline.ts";
export type { PredictedFlip, Prediction, PredictionCheck } from "./schemas/prediction.ts";

// Doubting the truth, and resolving disputes.
export { listDisputes, sanityReport, type ListOptions } from "./core/audit/disputes.ts";
export type { Dispute, DisputeList } from "./schemas/dispute.ts";
export type { ResolutionPreview, Resolved, Seen } from "./schemas/resolving.ts";
export type { SanityReport, Weakness } from "./schemas/sanity.ts";

// Reports, comparisons and release gates.
export {
  compare,
  compareVersions,
  gate,
  report,
  type CompareOptions,
  type GateOptions,
  type GateTerms,
  type GatherOptions,
  type MovementOptions,
  type ReportOptions,
} from "./core/results/reports.ts";
export type { Comparison, Floor, GateResult, Movement } from "./schemas/comparison.ts";
export type { Report, VariantResult } from "./schemas/report.ts";

// Exports and signed results.
export { exportCases, type CasesExport, type ExportCasesOptions } from "./core/results/cases.ts";
export type {
  CaseLine,
  CasesExported,
  CasesFormat,
  DisputesExported,
  ResultLine,
  ResultsFormat,
} from "./schemas/export.ts";
export type {
  ResultsClaims,
  ResultsSigned,
  ResultsVerification,
} from "./schemas/results-statement.ts";
