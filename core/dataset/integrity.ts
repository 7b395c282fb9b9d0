// Snapshots, manifests and pins. Only this area can make a verified snapshot.
export { compareCommitted, findCommitted, type Committed } from "./integrity/committed.ts";
export { externalMatcher } from "./integrity/external.ts";
export { findPin } from "./integrity/find-pin.ts";
export { hashFile } from "./integrity/hash-file.ts";
export { ignoreExternalFiles } from "./integrity/ignore-external.ts";
export { compareFiles, filesUnder, hashDataset } from "./integrity/manifest.ts";
export { planHash, readPlan, termsHash } from "./integrity/plan.ts";
export { streamUnsealed, withSealed } from "./integrity/sealed-files.ts";
export {
  findKeptSnapshot,
  keepSnapshot,
  scanDataset,
  snapshotOf,
  snapshotOfScan,
  takeSnapshot,
  withChanges,
  type Changes,
  type Snapshot,
} from "./integrity/snapshot.ts";
export { browseTag } from "./integrity/tagged.ts";
export {
  checkExpected,
  parseReference,
  pinnedFiles,
  pinnedSnapshot,
  provisionalSnapshot,
  workTreeSnapshot,
  type PinnedSnapshot,
  type VerifiedSnapshot,
  type VerifyOptions,
} from "./integrity/verify.ts";
export { snapshotForReview } from "./integrity/without-evidence.ts";
