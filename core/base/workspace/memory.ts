import type { Workspace } from "./workspace.ts";

/** A resolution holds a dataset as it is and as it would be. */
const VALUES_A_NAME = 2;

/** A view of the workspace that reuses what it, or an earlier command, has worked out. */
export function remembering(workspace: Workspace): Workspace {
  return withMemory(workspace, true);
}

/** A view that works everything out from nothing, and leaves it in the cache for a remembering one. */
export function fillingCache(workspace: Workspace): Workspace {
  return withMemory(workspace, false);
}

function withMemory(workspace: Workspace, readsCache: boolean): Workspace {
  // A kit's folder is removed after its work.
  if (workspace.memory ?? workspace.home) return workspace;
  return { ...workspace, memory: { values: new Map(), readsCache } };
}

export function forgetting(workspace: Workspace): Workspace {
  return { ...workspace, memory: undefined };
}

/**
 * Calls `compute`, unless the workspace remembers its value. `key` must name every input, and
 * callers must not alter the value. Only the latest values of each name are held.
 */
export async function recall<Value>(
  { memory }: Workspace,
  name: readonly string[],
  key: string,
  compute: () => Promise<Value>,
): Promise<Value> {
  if (!memory) return compute();
  const values = memory.values.get(name.join("/")) ?? new Map<string, Promise<unknown>>();
  memory.values.set(name.join("/"), values);
  const value = (values.get(key) as Promise<Value> | undefined) ?? compute();
  values.delete(key);
  values.set(key, value);
  for (const old of [...values.keys()].slice(0, -VALUES_A_NAME)) values.delete(old);
  try {
    return await value;
  } catch (error) {
    values.delete(key);
    throw error;
  }
}
