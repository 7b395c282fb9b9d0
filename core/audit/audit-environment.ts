import type { Audit } from "../../schemas/audit.ts";
import type { Hash } from "../../schemas/primitives.ts";
import {
  requireValid,
  type Dataset,
  type Environment,
  type VerifiedDataset,
} from "../dataset/dataset.ts";
import { termsHash } from "../integrity/plan.ts";
import { newestAudit, writeAudit, type RecordedAudit } from "../records/audits.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { carryOver, taskMark } from "./carry-over.ts";
import { findingsOf } from "./findings.ts";
import { runsDigest } from "./runs-digest.ts";
import { hearRuns, type AuditOptions } from "./testimony.ts";

/** Where there are no runs to compare it with, an audit stands. */
export function isAuditCurrent(audit: Audit | undefined, digest: Hash | undefined): boolean {
  return audit !== undefined && (digest === undefined || audit.runsDigest === digest);
}

/** The newest record of the environment as it is, under the plan as it is. */
export function recordedAudit(
  workspace: Workspace,
  dataset: Dataset,
  environment: Environment,
): Promise<RecordedAudit | undefined> {
  const state = { environmentHash: environment.hash, terms: termsHash(dataset.plan) };
  return newestAudit(workspace, dataset.name, environment.name, state);
}

/** Audits an environment and records the result, unless a record already says the same. */
export async function auditEnvironment(
  workspace: Workspace,
  dataset: VerifiedDataset,
  environment: Environment,
  options: AuditOptions = {},
): Promise<RecordedAudit> {
  const audit = await currentAudit(workspace, dataset, environment, {
    ...options,
    runsModules: true,
  });
  return "id" in audit ? audit : writeAudit(workspace, audit);
}

/** The recorded audit if it covers the store's runs, and otherwise a new one, not yet recorded. */
export async function currentAudit(
  workspace: Workspace,
  dataset: VerifiedDataset,
  environment: Environment,
  options: AuditOptions = {},
): Promise<RecordedAudit | Audit> {
  requireValid([environment]);
  const store = await workspace.store();
  const digest = await runsDigest(store, dataset, environment);
  const recorded = await recordedAudit(workspace, dataset, environment);
  if (recorded && isAuditCurrent(recorded, digest)) return recorded;

  const previous =
    digest === undefined ? await newestAudit(workspace, dataset.name, environment.name) : undefined;
  const { answersByCase, ...tested } = previous
    ? carryOver(previous, environment)
    : await hearRuns(workspace, dataset, environment, options);
  return {
    format: 1,
    dataset: dataset.name,
    environment: environment.name,
    environmentHash: environment.hash,
    datasetHash: dataset.snapshot.hash,
    terms: termsHash(dataset.plan),
    ...tested,
    tasks: environment.cases.map(taskMark),
    findings: findingsOf(environment.cases, answersByCase, dataset.plan.gates),
  };
}
