import { listDisputes } from "../core/audit/disputes.ts";
import { findingOf } from "../core/results/charts.ts";
import { cautionsOf, report, unknownIdsCautions, withoutKey } from "../core/results/reports.ts";
import { datasetStatus } from "../core/pipeline/certifying.ts";
import type { Workspace } from "../core/base/workspace.ts";
import { discreetly, hiddenCases } from "./discretion.ts";

/** Fields are picked one by one: briefs, problems and the details of gates quote cases. */
export async function statusView(workspace: Workspace, dataset: string): Promise<unknown> {
  const { hidden } = await hiddenCases(workspace, dataset);
  const standing = await datasetStatus(workspace, dataset);
  const { version, stage, hash, newestPin, paused, spend, next } = standing;
  const environments = standing.environments.map((environment) => {
    const { name, state, cases, runs, missingRuns, openDisputes, certifiedBy } = environment;
    const unmetGates = environment.unmetGates.map(({ gate }) => gate);
    return { name, state, cases, runs, missingRuns, openDisputes, unmetGates, certifiedBy };
  });
  const view = { dataset, version, stage, hash, newestPin, paused, spend, environments, next };
  return discreetly(view, hidden);
}

interface DisputesRequest {
  dataset: string;
  environment?: string;
  case?: string;
  all: boolean;
  limit: number;
}

/** A held-back case is answered like one that does not exist. */
export async function disputesView(
  workspace: Workspace,
  { dataset, environment, case: id, all, limit }: DisputesRequest,
): Promise<unknown> {
  const { hidden, unknownIds } = await hiddenCases(workspace, dataset);
  const list = await listDisputes(workspace, dataset, {
    environment,
    all: all || id !== undefined,
  });
  const shown = list.disputes.filter(
    (dispute) => !hidden.has(dispute.case) && (id === undefined || dispute.case === id),
  );
  const truncated = shown.length > limit;
  const disputes = shown.slice(0, limit);
  if (unknownIds.length === 0) return discreetly({ ...list, disputes, truncated }, hidden);
  const cautions = unknownIdsCautions(unknownIds);
  return discreetly({ cautions, ...list, disputes: disputes.map(withoutKey), truncated }, hidden);
}

export async function resultsView(
  workspace: Workspace,
  { dataset, provisional }: { dataset: string; provisional: boolean },
): Promise<unknown> {
  const { hidden } = await hiddenCases(workspace, dataset);
  const full = await report(workspace, dataset, { provisional });
  const view = {
    finding: findingOf(full),
    cautions: cautionsOf(full),
    ...full,
    disputes: full.disputes.length,
  };
  return discreetly(view, hidden);
}
