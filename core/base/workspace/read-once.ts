import type { Workspace } from "./workspace.ts";

/**
 * The context of one operation: a view of the workspace in which the settings, signers, records,
 * judge and variants are each read once, so that all its steps see the same ones. It is handed
 * down and then dropped. Never keep one between operations, or it would go stale.
 */
export function readingOnce(workspace: Workspace): Workspace {
  return workspace.readings ? workspace : { ...workspace, readings: new Map() };
}

/** Calls `read`, unless the operation has done so. `key` names it, with all that it depends on. */
export function readOnce<Value>(
  { readings }: Workspace,
  key: readonly unknown[],
  read: () => Promise<Value>,
): Promise<Value> {
  const name = JSON.stringify(key);
  const reading = (readings?.get(name) as Promise<Value> | undefined) ?? read();
  readings?.set(name, reading);
  return reading;
}
