import type { Standing } from "../../../schemas/standing.ts";
import { openDisputes } from "../../audit/disputes.ts";
import { provisionalSnapshot } from "../../dataset/integrity.ts";
import { readingOnce, type Workspace } from "../../base/workspace.ts";
import { currentFacts, type Facts } from "./facts.ts";
import { nextSteps } from "./next-steps.ts";
import { deriveStanding, statementsInForce } from "./standing.ts";

/** Where a dataset stands. It writes no record. */
export async function datasetStatus(opened: Workspace, name: string): Promise<Standing> {
  const workspace = readingOnce(opened);
  return statusFrom(workspace, await currentFacts(workspace, name));
}

export async function statusFrom(workspace: Workspace, facts: Facts): Promise<Standing> {
  const standing = deriveStanding(facts);
  const isPastAudit = standing.stage === "push" || standing.stage === "pinned";
  if (!isPastAudit || !standing.environments.some(({ needsAudit }) => needsAudit)) return standing;

  // Later runs void nothing, so nothing forces a new audit: what they dispute is shown here.
  const snapshot = provisionalSnapshot(facts.dataset.snapshot, statementsInForce(facts));
  const disputes = await openDisputes(workspace, { ...facts.dataset, snapshot });
  const environments = standing.environments.map((it) => ({
    ...it,
    openDisputes: disputes.filter(({ environment }) => environment === it.name).length,
  }));
  return { ...standing, environments, next: nextSteps({ ...standing, environments }) };
}
