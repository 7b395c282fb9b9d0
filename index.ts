// The library: the same functions that the commands call.
export { GroundsealError } from "./core/errors.ts";
export { verifyDataset, type VerifyOptions } from "./core/integrity/verify.ts";
export { openWorkspace, type Workspace } from "./core/workspace/workspace.ts";
export type { Verification } from "./schemas/verification.ts";
