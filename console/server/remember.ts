import type { Workspace } from "../../core/base/workspace.ts";
import { revisionOf } from "./revision.ts";

/**
 * What `compute` gives, kept until the dataset's files, records, variants, judges, settings or store
 * change. One key must always name one computation, and callers must not alter the value.
 */
export type Remember = <Value>(
  dataset: string,
  key: string,
  compute: () => Promise<Value>,
) => Promise<Value>;

interface Entry {
  dataset: string;
  /** Unknown until its computation starts. */
  revision: string | undefined;
  value: Promise<unknown>;
  isDone: boolean;
}

const MOST_ENTRIES = 128;

export function rememberIn(workspace: Workspace): Remember {
  // A map keeps its order of insertion, so the first entry is the one unused for longest.
  const entries = new Map<string, Entry>();

  /** While runs arrive faster than a view is computed, one computation runs and one waits. */
  function computeAfter(
    outdated: Entry | undefined,
    dataset: string,
    compute: () => Promise<unknown>,
  ): Entry {
    const value = Promise.allSettled([outdated?.value])
      .then(async () => void (entry.revision = await revisionOf(workspace, dataset)))
      .then(compute)
      .finally(() => (entry.isDone = true));
    const entry: Entry = { dataset, revision: undefined, value, isDone: false };
    return entry;
  }

  function dropOutdated(dataset: string, revision: string): void {
    for (const [name, entry] of entries) {
      const isOutdated = entry.dataset === dataset && entry.revision !== revision;
      if (isOutdated && entry.isDone) entries.delete(name);
    }
  }

  function keep(name: string, entry: Entry): void {
    entries.delete(name);
    entries.set(name, entry);
    for (const unused of [...entries.keys()].slice(0, -MOST_ENTRIES)) entries.delete(unused);
  }

  return async <Value>(dataset: string, key: string, compute: () => Promise<Value>) => {
    const revision = await revisionOf(workspace, dataset);
    dropOutdated(dataset, revision);
    const name = `${dataset}/${key}`;
    const known = entries.get(name);
    const isCurrent = known !== undefined && (known.revision ?? revision) === revision;
    const entry = isCurrent ? known : computeAfter(known, dataset, compute);
    keep(name, entry);
    try {
      return (await entry.value) as Value;
    } catch (error) {
      if (entries.get(name) === entry) entries.delete(name);
      throw error;
    }
  };
}
