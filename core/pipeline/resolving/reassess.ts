import type { Flip } from "../../../schemas/flip.ts";
import type { Resolved } from "../../../schemas/resolving.ts";
import { auditEnvironment } from "../../audit/disputes/audit-environment.ts";
import { disputesOf } from "../../audit/disputes/disputes.ts";
import type { AuditOptions } from "../../audit/disputes/testimony.ts";
import { environmentNamed, type VerifiedDataset } from "../../dataset/loading/dataset.ts";
import { gradeDataset } from "../../grading/grades/grade-dataset.ts";
import { keepSnapshot } from "../../dataset/integrity/snapshot.ts";
import { readRecords } from "../../base/records/statements.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import type { Proposal } from "./proposal.ts";

/** Regrades the affected cases as the files now have them, and audits their environments again. */
export async function reassess(
  workspace: Workspace,
  proposal: Proposal,
  options: AuditOptions,
): Promise<Pick<Resolved, "flips" | "environments">> {
  const { after: dataset, affected } = proposal;
  const { statements } = await readRecords(workspace, dataset.name);
  await keepSnapshot(await workspace.store(), dataset.snapshot);
  const flips = await gradeDecided(workspace, dataset, affected);

  const environments: Resolved["environments"] = [];
  for (const { name } of proposal.environments) {
    const environment = environmentNamed(dataset, name);
    const audit = await auditEnvironment(workspace, dataset, environment, options);
    const open = disputesOf(audit, statements).filter(({ state }) => state === "open");
    environments.push({ name, hash: environment.hash, openDisputes: open.length });
  }
  return { flips, environments };
}

/** Grades only these cases, so that the flips of other edits are left for `grade` to show. */
export async function gradeDecided(
  workspace: Workspace,
  dataset: VerifiedDataset,
  caseIds: readonly string[],
): Promise<Flip[]> {
  const wanted = new Set(caseIds);
  const environments = dataset.environments
    .map((environment) => ({
      ...environment,
      cases: environment.cases.filter(({ caseId }) => wanted.has(caseId)),
    }))
    .filter(({ cases }) => cases.length > 0);
  return (await gradeDataset(workspace, { ...dataset, environments })).flips;
}
