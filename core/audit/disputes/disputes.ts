import type { Audit, Finding } from "../../../schemas/audit.ts";
import { DisputeState, UNRESOLVED_STATES, type Dispute } from "../../../schemas/dispute.ts";
import type { Plan } from "../../../schemas/plan.ts";
import {
  certificatesOf,
  closesDispute,
  conflictedCases,
  readRecords,
  resolutionsByCase,
  resolutionsLeadingTo,
  type Authentic,
} from "../../base/records.ts";
import type { PlacedCase, VerifiedDataset } from "../../dataset/cases.ts";
import type { GradedCase } from "../../grading/grades.ts";
import type { Workspace } from "../../base/workspace.ts";
import { beginAudit, currentAudit, type PendingAudit } from "./audit-environment.ts";
import { mostSuspectFirst } from "./findings.ts";

/** An audit's findings in those `states`, most suspect first, with where each stands. */
export function disputesOf(
  audit: Audit,
  statements: readonly Authentic[],
  { gates }: Plan,
  states: readonly DisputeState[] = DisputeState.options,
): Dispute[] {
  const { environment, environmentHash, terms } = audit;
  const resolutions = resolutionsByCase(statements);
  const conflicted = conflictedCases(statements);
  const certificates = certificatesOf(
    statements,
    { name: environment, hash: environmentHash },
    terms,
  );
  // One signer's waiver does not speak for the next, who has yet to read these disputes.
  const waived = new Set(
    certificates.length < gates.signers ? [] : certificates.flatMap((one) => one.waivedCases),
  );
  const stateOf = ({ case: id, caseHash, raised }: Finding): DisputeState => {
    if (conflicted.has(id)) return waived.has(id) ? "waived" : "open";
    const history = resolutions.get(id);
    if (history && resolutionsLeadingTo(history, caseHash).some(closesDispute)) return "resolved";
    if (!raised) return "below-threshold";
    return waived.has(id) ? "waived" : "open";
  };
  const disputes: Dispute[] = [];
  for (const finding of audit.findings) {
    const state = stateOf(finding);
    // On Node 20, this takes a tenth of the time of spreading.
    if (states.includes(state)) disputes.push(Object.assign({}, finding, { environment, state }));
  }
  return disputes;
}

/** The disputes that wait for a person, over every run in the store. It writes no record. */
export async function openDisputes(
  workspace: Workspace,
  dataset: VerifiedDataset,
): Promise<Dispute[]> {
  const audits: Audit[] = [];
  for (const environment of dataset.environments) {
    if (environment.problems.length > 0) continue;
    audits.push(await currentAudit(workspace, dataset, environment));
  }
  return (await disputesIn(workspace, dataset, audits)).filter(({ state }) => state === "open");
}

/** The open and the waived disputes, for a caller that grades every case anyway, and hands each to `add`. */
export async function collectDisputes(
  workspace: Workspace,
  dataset: VerifiedDataset,
): Promise<{
  /** The cases that `add` cannot do without. */
  wanted: PlacedCase[];
  add: (graded: GradedCase) => Promise<void>;
  disputes: () => Promise<Dispute[]>;
}> {
  const pending = new Map<string, PendingAudit>();
  for (const environment of dataset.environments) {
    if (environment.problems.length > 0) continue;
    pending.set(environment.name, await beginAudit(workspace, dataset, environment));
  }
  return {
    wanted: [...pending.values()].flatMap(({ wanted = [] }) => wanted),
    add: async (graded) => pending.get(graded.placed.environment)?.add?.(graded),
    async disputes() {
      const audits: Audit[] = [];
      for (const { conclude } of pending.values()) audits.push(await conclude());
      return disputesIn(workspace, dataset, audits);
    },
  };
}

async function disputesIn(
  workspace: Workspace,
  { name, snapshot, plan }: VerifiedDataset,
  audits: readonly Audit[],
): Promise<Dispute[]> {
  const { statements } = await readRecords(workspace, name, snapshot.signersFile);
  return audits
    .flatMap((audit) => disputesOf(audit, statements, plan, UNRESOLVED_STATES))
    .sort(mostSuspectFirst);
}
