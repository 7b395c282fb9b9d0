// A person's work on single cases: trying one, and deciding a dispute.
export { previewResolutions } from "./resolving/preview.ts";
export { queueOf } from "./resolving/queue.ts";
export { readRequests, type RowDefaults } from "./resolving/read-requests.ts";
export type { ResolutionRequest, RowStamp } from "./resolving/request.ts";
export { resolveCases, type ResolveOptions } from "./resolving/resolve.ts";
export {
  describeTables,
  queryCase,
  readDisputedDataset,
  reviewCase,
  type DisputedDataset,
} from "./resolving/review.ts";
export { spotCheckProgress } from "./resolving/spot-check-progress.ts";
export { previewSpotCheck, spotCheck, type SpotCheckOptions } from "./resolving/spot-check.ts";
export { tryCase, type TryOptions } from "./trying/try-case.ts";
export { exportDisputes, type ExportDisputesOptions } from "./workbook/export-disputes.ts";
