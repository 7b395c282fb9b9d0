// The library: the same functions that the commands call.
export { GroundsealError } from "./core/errors.ts";
export { importCases, type ImportCasesOptions } from "./core/importing/import-cases.ts";
export { importRuns, type ImportRunsOptions } from "./core/importing/import-runs.ts";
export { verifyDataset, type VerifyOptions } from "./core/integrity/verify.ts";
export { openWorkspace, type Workspace } from "./core/workspace/workspace.ts";
export type { CasesImported, RunsImported } from "./schemas/import.ts";
export type { Verification } from "./schemas/verification.ts";
