// The library: the same functions that the commands call.
export { GroundsealError } from "./core/errors.ts";
export { grade, type GradeOptions } from "./core/grading/grade.ts";
export { importCases, type ImportCasesOptions } from "./core/importing/import-cases.ts";
export { importRuns, type ImportRunsOptions } from "./core/importing/import-runs.ts";
export { verifyDataset, type VerifyOptions } from "./core/integrity/verify.ts";
export { report, type ReportOptions } from "./core/results/report.ts";
export { openWorkspace, type Workspace } from "./core/workspace/workspace.ts";
export type { Flip, Grading } from "./schemas/grading.ts";
export type { CasesImported, RunsImported } from "./schemas/import.ts";
export type { Report, VariantResult } from "./schemas/report.ts";
export type { Verification } from "./schemas/verification.ts";
export type { Review } from "./core/checkpoints/review.ts";
export { datasetStatus } from "./core/standing/status.ts";
export type { Outcome } from "./schemas/outcome.ts";
export type { Standing } from "./schemas/standing.ts";
export { openPipeline, type Pipeline, type SigningOptions } from "./temporal/pipeline.ts";
