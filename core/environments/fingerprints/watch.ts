import pLimit, { type LimitFunction } from "p-limit";
import type { Dataset, Environment } from "../../dataset/loading/dataset.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { requireUnchanged } from "./check.ts";

/** Resolves once a check that began after the call has found the evidence unchanged. */
export type Watch = (dataset: Dataset, environment: Environment) => Promise<void>;

/** One check of an environment at a time. Those who ask while it is under way share the next. */
export function watchEvidence(workspace: Workspace): Watch {
  const queues = new Map<string, { inTurn: LimitFunction; next?: Promise<void> }>();
  return (dataset, environment) => {
    if (!environment.fingerprint) return Promise.resolve();
    const key = `${dataset.name} ${environment.name} ${environment.hash}`;
    const queue = queues.get(key) ?? { inTurn: pLimit(1) };
    queues.set(key, queue);
    return (queue.next ??= queue.inTurn(() => {
      queue.next = undefined;
      return requireUnchanged(workspace, dataset, environment);
    }));
  };
}
