import type { FingerprintFile } from "../../../schemas/fingerprint.ts";
import { isRemote, type Dataset, type Environment } from "../../dataset/cases.ts";
import { newestAudit } from "../../base/records.ts";
import { contentKey } from "../../base/data.ts";
import {
  datasetPath,
  FINGERPRINT_FILE,
  withDatasetLock,
  writeWorkspaceFile,
  type Workspace,
} from "../../base/workspace.ts";
import { certifiedWindow, covers, findDrift, listDifferences, takeFingerprint } from "./check.ts";
import { describeFingerprint, summariseFingerprint } from "../../dataset/wording.ts";

/**
 * Writes each fingerprint that is missing, too narrow for its cases or no longer true. Returns a
 * notice for each file that it wrote: the dataset then has a new hash.
 */
export async function refreshFingerprints(
  workspace: Workspace,
  dataset: Dataset,
): Promise<string[]> {
  const notices: string[] = [];
  for (const environment of dataset.environments) {
    if (!isRemote(environment) || environment.problems.length > 0) continue;
    const notice = await refresh(workspace, dataset, environment);
    if (notice) notices.push(notice);
  }
  return notices;
}

async function refresh(
  workspace: Workspace,
  dataset: Dataset,
  environment: Environment,
): Promise<string | undefined> {
  const { name } = environment;
  const window = certifiedWindow(environment);
  // The audit's copy keeps a deleted file from passing old runs off as runs on new evidence.
  const earlier =
    environment.fingerprint ?? (await newestAudit(workspace, dataset.name, name))?.fingerprint;
  const drift = await findDrift(workspace, dataset, { ...environment, fingerprint: earlier });
  const holds = earlier && drift.length === 0 && covers(earlier.window, window);
  if (holds && environment.fingerprint) return undefined;

  const taken = holds ? earlier : await takeFingerprint(workspace, dataset, environment, window);
  if (!taken) return undefined;
  // A window that merely grew leaves the runs as good as they were.
  const revision = drift.length > 0 ? contentKey("evidence", taken) : earlier?.revision;
  const file: FingerprintFile = { ...taken, revision };
  const path = datasetPath(dataset.name, name, FINGERPRINT_FILE);
  await withDatasetLock(workspace, dataset.name, () =>
    writeWorkspaceFile(workspace, path, `${JSON.stringify(file, null, 2)}\n`),
  );

  const written = `Wrote ${path}: ${describeFingerprint(summariseFingerprint(name, file))}.`;
  if (drift.length === 0) return written;
  const changed = `The remote evidence of ${name} has changed, so its runs are stale and any certificate is void.`;
  return [changed, ...listDifferences(drift), written].join("\n");
}
