// Signed records, and whose signatures count.
export {
  checkSignerName,
  formatSigner,
  parseSigners,
  withoutKeys,
  type SignerEntry,
} from "./records/allowed-signers.ts";
export {
  auditPaths,
  findingsAsTheyStood,
  hasAudit,
  newestAudit,
  writeAudit,
  type RecordedAudit,
} from "./records/audits.ts";
export {
  aboutPeers,
  doubtsOf,
  patternsOf,
  precise,
  readPattern,
  type Doubt,
  type Patterns,
} from "./records/audits/doubts.ts";
export { WRONG_ANSWERS } from "./records/audits/evidence.ts";
export {
  certificatesOf,
  draftVersion,
  pinsOf,
  planApproval,
  rejectionsOf,
} from "./records/in-force.ts";
export {
  fingerprintOf,
  makeKey,
  parsePublicKey,
  publicKeyOf,
  readKeyText,
} from "./records/keys.ts";
export { manifestPath, readManifest, writeManifests } from "./records/manifests.ts";
export {
  allResolutionsByCase,
  closesDispute,
  conflictedCases,
  conflictsOf,
  reopenedCases,
  resolutionsByCase,
  resolutionsLeadingTo,
  rewritesCase,
  whoDidWhat,
  type SignedResolution,
} from "./records/resolutions.ts";
export {
  isSeal,
  readSealed,
  SEAL_PREFIX,
  SEALED_FOLDER,
  sealsIn,
  unseal,
  VALUE_NAME,
  valuesBesideEvidence,
  type SealedValues,
  type Unsealed,
} from "./records/sealed-values.ts";
export { Sealer } from "./records/sealer.ts";
export { formatRecord, readSignedFile, writeSignedFile } from "./records/signed-file.ts";
export {
  defaultKeyFile,
  findKey,
  findSigner,
  findSignerName,
  type SignerOptions,
} from "./records/signer.ts";
export { signDraft, type Draft, type Signer } from "./records/signing.ts";
export { sshVerify, type SignedText } from "./records/ssh.ts";
export {
  authenticate,
  authenticateText,
  isRevoked,
  listStatements,
  ofKind,
  readRecords,
  writeStatement,
  type Authentic,
  type Reader,
  type Records,
  type StatementFile,
} from "./records/statements.ts";
export {
  readTrust,
  RETIREMENTS_FOLDER,
  REVOCATIONS_FOLDER,
  trustedKey,
  type Trust,
} from "./records/trust.ts";
