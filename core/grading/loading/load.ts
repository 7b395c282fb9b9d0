import { recall, type Workspace } from "../../base/workspace.ts";
import { takeSnapshot, type Snapshot } from "../../dataset/integrity.ts";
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

/**
 * Reads and validates. Throws if the plan is not valid; an environment keeps its own problems.
 * A workspace that remembers does either only for what has changed.
 */
export async function loadDataset<Bytes extends Snapshot>(
  snapshot: Bytes,
  workspace?: Workspace,
): Promise<Dataset<Bytes>> {
  const { dataset: name, hash, outside } = snapshot;
  // No hash says which sealed values and external files are here.
  const isNamedByHash = outside.held.length + outside.absent.size === 0;
  if (!workspace?.memory) return isNamedByHash ? loadShared(snapshot) : load(snapshot);
  const earlier = await recall<Earlier>(workspace, ["reading", name], "", () =>
    Promise.resolve({ reading: new Map(), environments: [] }),
  );
  if (!isNamedByHash) return load(snapshot, earlier);
  const dataset = await recall(workspace, ["dataset", name], hash, () => load(snapshot, earlier));
  return { ...dataset, snapshot };
}

/** The dataset that was loaded last, for as long as anything else holds its environments. */
let last:
  { key: string; plan: Dataset["plan"]; environments: WeakRef<readonly Environment[]> } | undefined;

/** A command, its worker and the check of its signature each hash the files, but share one parse. */
async function loadShared<Bytes extends Snapshot>(snapshot: Bytes): Promise<Dataset<Bytes>> {
  const { dataset: name, hash } = snapshot;
  const key = `${name} ${hash}`;
  const environments = last?.key === key ? last.environments.deref() : undefined;
  if (last && environments) return { name, snapshot, plan: last.plan, environments };
  const dataset = await load(snapshot);
  const isWhole = dataset.environments.every(({ problems }) => problems.length === 0);
  if (isWhole) last = { key, plan: dataset.plan, environments: new WeakRef(dataset.environments) };
  return dataset;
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
