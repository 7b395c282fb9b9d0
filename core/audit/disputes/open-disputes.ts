import type { Audit } from "../../../schemas/audit.ts";
import type { Dispute } from "../../../schemas/dispute.ts";
import type { VerifiedDataset } from "../../dataset/loading/dataset.ts";
import type { GradedCase } from "../../grading/grades/grade-cases.ts";
import { readRecords } from "../../base/records/statements.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { beginAudit, currentAudit, type PendingAudit } from "./audit-environment.ts";
import { disputesOf } from "./disputes.ts";
import { mostSuspectFirst } from "./findings.ts";

/** The disputes that wait for a person, over every run in the store. It writes no record. */
export async function openDisputes(
  workspace: Workspace,
  dataset: VerifiedDataset,
): Promise<Dispute[]> {
  return (await currentDisputes(workspace, dataset)).filter(({ state }) => state === "open");
}

/** In every state, most suspect first. */
async function currentDisputes(workspace: Workspace, dataset: VerifiedDataset): Promise<Dispute[]> {
  const audits: Audit[] = [];
  for (const environment of dataset.environments) {
    if (environment.problems.length > 0) continue;
    audits.push(await currentAudit(workspace, dataset, environment));
  }
  return disputesIn(workspace, dataset, audits);
}

/** `currentDisputes` for a caller that grades every case anyway, and hands each to `add`. */
export async function collectDisputes(
  workspace: Workspace,
  dataset: VerifiedDataset,
): Promise<{ add: (graded: GradedCase) => void; disputes: () => Promise<Dispute[]> }> {
  const pending = new Map<string, PendingAudit>();
  for (const environment of dataset.environments) {
    if (environment.problems.length > 0) continue;
    pending.set(environment.name, await beginAudit(workspace, dataset, environment));
  }
  return {
    add: (graded) => pending.get(graded.placed.environment)?.add?.(graded),
    async disputes() {
      const audits: Audit[] = [];
      for (const { conclude } of pending.values()) audits.push(await conclude());
      return disputesIn(workspace, dataset, audits);
    },
  };
}

async function disputesIn(
  workspace: Workspace,
  { name, snapshot }: VerifiedDataset,
  audits: readonly Audit[],
): Promise<Dispute[]> {
  const { statements } = await readRecords(workspace, name, snapshot.signersFile);
  return audits.flatMap((audit) => disputesOf(audit, statements)).sort(mostSuspectFirst);
}
