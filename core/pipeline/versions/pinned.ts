import { existsSync } from "node:fs";
import type { Hash } from "../../../schemas/primitives.ts";
import type { VersionDiff } from "../../../schemas/versions.ts";
import { requireValid, type Dataset } from "../../dataset/loading/dataset.ts";
import { loadDataset, openDataset } from "../../grading/loading/load.ts";
import { GroundsealError } from "../../base/errors.ts";
import { findPin } from "../../dataset/integrity/find-pin.ts";
import {
  findKeptSnapshot,
  scanDataset,
  snapshotOfScan,
  type Snapshot,
} from "../../dataset/integrity/snapshot.ts";
import { browseTag } from "../../dataset/integrity/tagged.ts";
import { pinnedFiles } from "../../dataset/integrity/verify.ts";
import { listStatements, type Reader } from "../../base/records/statements.ts";
import { readTrust } from "../../base/records/trust.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { diffDatasets } from "./diff.ts";

export interface DiffOptions {
  /** By default the newest pinned version. */
  from?: number;
  /** By default the work tree. */
  to?: number;
}

export async function diffVersions(
  workspace: Workspace,
  dataset: string,
  options: DiffOptions = {},
): Promise<VersionDiff> {
  const reader = { workspace, dataset, trust: await readTrust(workspace) };
  const from = options.from ?? (await newestPinnedVersion(workspace, dataset));
  const { to } = options;
  const before = from === undefined ? undefined : await openVersion(reader, from);
  const after = await (to === undefined
    ? openDataset(workspace, dataset)
    : openVersion(reader, to));
  // The cases of a file that cannot be read would look removed.
  requireValid(after.environments);
  return { from: from ?? null, to: to ?? null, ...diffDatasets(before, after) };
}

async function newestPinnedVersion(
  workspace: Workspace,
  dataset: string,
): Promise<number | undefined> {
  const pins = (await listStatements(workspace, dataset)).filter(({ kind }) => kind === "pin");
  return pins.length > 0 ? Math.max(...pins.map(({ version }) => version)) : undefined;
}

/** A pinned version's plan and cases, for reading. Its external evidence need not be here. */
export async function openVersion(reader: Reader, version: number): Promise<Dataset> {
  const { workspace, dataset } = reader;
  const found = await findPin(reader, version);
  const files = await pinnedFiles(workspace, found);
  const snapshot = await browseTag(workspace, dataset, version, files).catch(
    async (error: unknown) => {
      const isUntagged =
        error instanceof GroundsealError && ["unpinned", "not-found"].includes(error.code);
      const copy = isUntagged ? await findUntagged(reader, found.hash) : undefined;
      if (!copy) throw error;
      return copy;
    },
  );
  return loadDataset(snapshot);
}

/** A clone without tags, or a push that was cut short, may still have the same bytes elsewhere. */
async function findUntagged(
  { workspace, dataset }: Reader,
  hash: Hash,
): Promise<Snapshot | undefined> {
  const workTree = snapshotOfScan(dataset, await scanDataset(workspace, dataset));
  if (workTree.hash === hash) return workTree;
  if (!existsSync(workspace.stateFolder)) return undefined;
  return findKeptSnapshot(await workspace.store(), dataset, hash);
}
