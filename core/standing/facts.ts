import type { PendingPush } from "../../schemas/standing.ts";
import { isAuditCurrent, recordedAudit } from "../audit/audit-environment.ts";
import { runsDigest } from "../audit/runs-digest.ts";
import type { Dataset } from "../dataset/dataset.ts";
import { openDataset } from "../dataset/load.ts";
import type { RecordedAudit } from "../records/audits.ts";
import { readRecords, type Records } from "../records/statements.ts";
import { followEdits } from "../runs/lineup.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { gatherBacklog, type Backlog } from "./backlog.ts";
import { readPendingPush } from "./pending-push.ts";

/** Everything that decides where a dataset stands. */
export interface Facts {
  dataset: Dataset;
  records: Records;
  /** For each environment, the newest audit of the files that it has now. */
  audits: Map<string, { audit: RecordedAudit; coversAllRuns: boolean }>;
  pendingPush: PendingPush | undefined;
  backlog: Backlog;
}

export async function gatherFacts(workspace: Workspace, dataset: Dataset): Promise<Facts> {
  const [records, store, pendingPush] = await Promise.all([
    readRecords(workspace, dataset.name),
    workspace.store(),
    readPendingPush(workspace, dataset.name),
    followEdits(workspace, dataset.name),
  ]);
  const audits: Facts["audits"] = new Map();
  for (const environment of dataset.environments) {
    const audit = await recordedAudit(workspace, dataset, environment);
    if (!audit) continue;
    const coversAllRuns = isAuditCurrent(audit, await runsDigest(store, dataset, environment));
    audits.set(environment.name, { audit, coversAllRuns });
  }
  return {
    dataset,
    records,
    audits,
    pendingPush,
    backlog: await gatherBacklog(workspace, dataset),
  };
}

/** The facts about the work tree as it is now. Every file is hashed. */
export async function currentFacts(workspace: Workspace, dataset: string): Promise<Facts> {
  return gatherFacts(workspace, await openDataset(workspace, dataset));
}
