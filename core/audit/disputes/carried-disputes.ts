// A clone without the runs knows less than the audit that had them, so it may not overrule that one.
import type { Audit, Finding } from "../../../schemas/audit.ts";
import { newestAudit, type RecordedAudit } from "../../base/records.ts";
import type { Workspace } from "../../base/workspace.ts";

/** These weigh a case against the runs of all the others, most of which no record holds. */
const RAISED_BY_RUNS = new Set<Finding["kind"]>(["rejected-answer", "shared-failure", "easy-pass"]);

/**
 * The audit that speaks for runs that are elsewhere. It is the one that had them, since a carried
 * audit forgets the answers to a case once its key accepts them, and an undo needs them again.
 */
export async function auditOfRuns(
  workspace: Workspace,
  dataset: string,
  environment: string,
): Promise<RecordedAudit | undefined> {
  const newest = await newestAudit(workspace, dataset, environment);
  if (!newest?.carriedFrom) return newest;
  return (await newestAudit(workspace, dataset, environment, newest.carriedFrom)) ?? newest;
}

export function originOf({ carriedFrom, environmentHash, terms }: Audit): Audit["carriedFrom"] {
  return carriedFrom ?? { environmentHash, terms };
}

/** What the runs raised against a case stays raised until that case is edited. */
export function stillRaised(findings: readonly Finding[], previous: Audit): Finding[] {
  const disputes = previous.findings.filter(
    ({ raised, kind }) => raised && RAISED_BY_RUNS.has(kind),
  );
  const byCase = new Map(disputes.map((dispute) => [dispute.case, dispute]));
  return findings.map((finding) => {
    const dispute = byCase.get(finding.case);
    if (finding.raised || dispute?.caseHash !== finding.caseHash) return finding;
    return { ...finding, kind: dispute.kind, reason: dispute.reason, raised: true };
  });
}
