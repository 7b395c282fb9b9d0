import { recall, type Workspace } from "../../base/workspace.ts";
import { snapshotForReview, takeSnapshot, type Snapshot } from "../../dataset/integrity.ts";
import {
  readDataset,
  requireValid,
  type Dataset,
  type Environment,
  type LastReading,
} from "../../dataset/cases.ts";
import { validateReferences } from "./validate.ts";

/** The dataset as it is in the work tree now. */
export async function openDataset(workspace: Workspace, name: string): Promise<Dataset> {
  return loadDataset(await takeSnapshot(workspace, name), workspace);
}

/** For disputes, which are read and resolved even in a clone that lacks external evidence. */
export async function openForReview(workspace: Workspace, name: string): Promise<Dataset> {
  return loadDataset(await snapshotForReview(workspace, name), workspace);
}

/**
 * Reads and validates. Throws if the plan is not valid; an environment keeps its own problems.
 * A workspace that remembers does either only for what has changed.
 */
export async function loadDataset<Bytes extends Snapshot>(
  snapshot: Bytes,
  workspace?: Workspace,
): Promise<Dataset<Bytes>> {
  if (!workspace?.memory) return load(snapshot);
  const { dataset: name, hash, outside } = snapshot;
  const earlier = await recall<Earlier>(workspace, ["reading", name], "", () =>
    Promise.resolve({ reading: new Map(), environments: [] }),
  );
  // No hash says which sealed values and external files are here.
  if (outside.held.length + outside.absent.size > 0) return load(snapshot, earlier);
  const dataset = await recall(workspace, ["dataset", name], hash, () => load(snapshot, earlier));
  return { ...dataset, snapshot };
}

interface Earlier {
  reading: LastReading;
  environments: readonly Environment[];
}

async function load<Bytes extends Snapshot>(
  snapshot: Bytes,
  earlier?: Earlier,
): Promise<Dataset<Bytes>> {
  const dataset = await readDataset(snapshot, earlier?.reading);
  const environments = validateReferences(dataset, earlier?.environments);
  if (earlier) earlier.environments = environments;
  return { ...dataset, environments };
}

/** Throws if any environment has a problem. */
export async function openValidDataset(workspace: Workspace, name: string): Promise<Dataset> {
  return loadValidDataset(await takeSnapshot(workspace, name), workspace);
}

export async function loadValidDataset<Bytes extends Snapshot>(
  snapshot: Bytes,
  workspace?: Workspace,
): Promise<Dataset<Bytes>> {
  const dataset = await loadDataset(snapshot, workspace);
  requireValid(dataset.environments);
  return dataset;
}
