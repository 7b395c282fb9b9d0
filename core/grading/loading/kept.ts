import type { SnapshotRef } from "../../../schemas/pipeline.ts";
import { GroundsealError } from "../../base/errors.ts";
import { findKeptSnapshot, provisionalSnapshot } from "../../dataset/integrity.ts";
import { readRecords } from "../../base/records.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { Dataset, VerifiedDataset } from "../../dataset/cases.ts";
import { loadDataset } from "./load.ts";

export interface KeptDatasets {
  open(ref: SnapshotRef): Promise<Dataset>;
  /** Refuses unless the snapshot's plan is approved: by the work tree's records, or a kit's. */
  openApproved(ref: SnapshotRef, records?: Workspace): Promise<VerifiedDataset>;
}

/** Datasets from the store's snapshots. The last one stays parsed, since stages come in a row. */
export function keptDatasets(workspace: Workspace): KeptDatasets {
  let last: (SnapshotRef & { loading: Promise<Dataset> }) | undefined;

  async function load({ dataset, snapshot }: SnapshotRef): Promise<Dataset> {
    const found = await findKeptSnapshot(await workspace.store(), dataset, snapshot);
    if (found) return loadDataset(found);
    const hint = `\`groundseal start ${dataset}\` takes a new one.`;
    throw new GroundsealError("not-found", `The store has no snapshot ${snapshot}.`, hint);
  }

  async function open(ref: SnapshotRef): Promise<Dataset> {
    if (last?.dataset !== ref.dataset || last.snapshot !== ref.snapshot) {
      last = { ...ref, loading: load(ref) };
    }
    try {
      return await last.loading;
    } catch (error) {
      last = undefined;
      throw error;
    }
  }

  return {
    open,
    async openApproved(ref, records = workspace) {
      const dataset = await open(ref);
      const { statements } = await readRecords(records, ref.dataset);
      return { ...dataset, snapshot: provisionalSnapshot(dataset.snapshot, statements) };
    },
  };
}
