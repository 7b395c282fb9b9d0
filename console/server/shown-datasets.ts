import type { Dataset } from "../../core/dataset/cases.ts";
import type { Hash } from "../../schemas/primitives.ts";

/** Datasets as checkpoints showed them, so that a refusal can say what changed since. */
export interface ShownDatasets {
  note(dataset: Dataset): void;
  find(hash: Hash): Dataset | undefined;
}

const MOST_KEPT = 8;

export function shownDatasets(): ShownDatasets {
  const byHash = new Map<Hash, Dataset>();
  function note(dataset: Dataset): void {
    byHash.delete(dataset.snapshot.hash);
    byHash.set(dataset.snapshot.hash, dataset);
    for (const oldest of [...byHash.keys()].slice(0, -MOST_KEPT)) byHash.delete(oldest);
  }
  return {
    note,
    find(hash) {
      // A page that still asks about it keeps it from being forgotten.
      const dataset = byHash.get(hash);
      if (dataset) note(dataset);
      return dataset;
    },
  };
}
