// Evidence in a service: what it was, and whether it still is.
export {
  certifiedWindow,
  isDrift,
  requireFingerprinted,
  requireUnchanged,
  takeFingerprint,
  watchEvidence,
  type Watch,
} from "./fingerprints/check.ts";
export { compareFingerprints } from "./fingerprints/compare.ts";
export { refreshFingerprints } from "./fingerprints/refresh.ts";
