// What a fingerprint covers, and what a search for secrets or a spot check found, in words.
// The console's page uses this too.
export { whyUnpinned, withoutFileNames } from "./integrity/departure.ts";
export {
  describeFingerprint,
  FINGERPRINT_CAVEAT,
  remoteCaution,
  summariseFingerprint,
} from "./integrity/fingerprint-summary.ts";
export { secretProblem } from "./integrity/secret-wording.ts";
export {
  boundPercent,
  describeCertified,
  describeDrawnChanges,
  describeWrongTruths,
  gateName,
} from "./sampling/wording.ts";
