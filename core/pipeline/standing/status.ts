import type { Standing } from "../../../schemas/standing.ts";
import { openDisputes } from "../../audit/disputes.ts";
import { GroundsealError } from "../../base/errors.ts";
import type { PlacedCase } from "../../dataset/cases.ts";
import { executedCriteria, labelQueueOf } from "../../grading/detections.ts";
import { gradeCases } from "../../grading/grades.ts";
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
  const derived = await withLaterDisputes(workspace, facts, deriveStanding(facts));
  const waitingEvents = derived.stage === "plan" ? 0 : await countWaitingEvents(workspace, facts);
  const standing = { ...derived, ...(waitingEvents > 0 && { waitingEvents }) };
  return { ...standing, next: nextSteps(standing) };
}

/** Stored grades say which cases to look at, so most datasets need no query. */
async function countWaitingEvents(workspace: Workspace, facts: Facts): Promise<number> {
  const cases = facts.dataset.environments
    .filter(({ problems }) => problems.length === 0)
    .flatMap(({ cases }) => cases.filter((placed) => executedCriteria(placed).length > 0));
  if (cases.length === 0) return 0;
  const snapshot = provisionalSnapshot(facts.dataset.snapshot, statementsInForce(facts));
  const dataset = { ...facts.dataset, snapshot };
  const hit: PlacedCase[] = [];
  try {
    for await (const { placed, runs } of gradeCases(workspace, dataset, cases)) {
      if (runs.some(({ grades }) => grades.some(({ metrics }) => metrics?.unknownHits)))
        hit.push(placed);
    }
    return hit.length > 0 ? (await labelQueueOf(workspace, dataset, hit, 0)).total : 0;
  } catch (error) {
    // A status is still needed when the evidence cannot be read. `labels` says why not.
    if (error instanceof GroundsealError) return 0;
    throw error;
  }
}

async function withLaterDisputes(
  workspace: Workspace,
  facts: Facts,
  standing: Standing,
): Promise<Standing> {
  const isPastAudit = standing.stage === "push" || standing.stage === "pinned";
  if (!isPastAudit || !standing.environments.some(({ needsAudit }) => needsAudit)) return standing;

  // Later runs void nothing, so nothing forces a new audit: what they dispute is shown here.
  const snapshot = provisionalSnapshot(facts.dataset.snapshot, statementsInForce(facts));
  const disputes = await openDisputes(workspace, { ...facts.dataset, snapshot });
  const environments = standing.environments.map((it) => ({
    ...it,
    openDisputes: disputes.filter(({ environment }) => environment === it.name).length,
  }));
  return { ...standing, environments };
}
