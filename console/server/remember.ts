import type { Workspace } from "../../core/workspace/workspace.ts";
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
  revision: string;
  value: Promise<unknown>;
}

const MOST_ENTRIES = 64;

export function rememberIn(workspace: Workspace): Remember {
  // A map keeps its order of insertion, so the first entry is the one unused for longest.
  const entries = new Map<string, Entry>();

  return async <Value>(dataset: string, key: string, compute: () => Promise<Value>) => {
    const revision = await revisionOf(workspace, dataset);
    for (const [name, entry] of entries)
      if (entry.dataset === dataset && entry.revision !== revision) entries.delete(name);

    const name = `${dataset}/${key}`;
    const entry = entries.get(name) ?? { dataset, revision, value: compute() };
    entries.delete(name);
    entries.set(name, entry);
    for (const oldest of [...entries.keys()].slice(0, -MOST_ENTRIES)) entries.delete(oldest);
    try {
      return (await entry.value) as Value;
    } catch (error) {
      if (entries.get(name) === entry) entries.delete(name);
      throw error;
    }
  };
}
