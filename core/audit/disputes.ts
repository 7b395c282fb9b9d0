// Doubting the truth: disputes, the council's opinions, and tests of the test.
export {
  councilOf,
  isYetToBeAsked,
  lackOfCouncil,
  unheardDisputes,
  type Council,
} from "./council/seats.ts";
export {
  auditEnvironment,
  isAuditCurrent,
  isMethodOutdated,
  recordedAudit,
  storedWorkOf,
} from "./disputes/audit-environment.ts";
export { votesInCase } from "./disputes/case-votes.ts";
export { auditOfRuns } from "./disputes/carried-disputes.ts";
export { carryOver } from "./disputes/carry-over.ts";
export { convene } from "./disputes/convene.ts";
export { collectDisputes, disputesOf, openDisputes } from "./disputes/disputes.ts";
export { findGaps, hasGaps } from "./disputes/gaps.ts";
export {
  findDisputesIn,
  listDisputes,
  listDisputesIn,
  withCases,
  type FoundDisputes,
  type ListOptions,
} from "./disputes/list-disputes.ts";
export type { AuditOptions } from "./disputes/runs-collector.ts";
export { holdsRuns } from "./disputes/runs-digest.ts";
export { sanityReport } from "./sanity/check-sanity.ts";
export { looseWarnings } from "./sanity/loose-checks.ts";
export { recordAudit } from "./disputes/record-audit.ts";
export { withoutRemedy } from "./sanity/remedy.ts";
