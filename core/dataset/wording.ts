// What a fingerprint of remote evidence covers, in words. The console's page uses this too.
export {
  describeFingerprint,
  FINGERPRINT_CAVEAT,
  remoteCaution,
  summariseFingerprint,
} from "./integrity/fingerprint-summary.ts";
