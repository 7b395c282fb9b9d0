import type { Dataset, Environment } from "../../dataset/loading/dataset.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { requireUnchanged } from "./check.ts";

/** Resolves once a check that began after the call has found the evidence unchanged. */
export type Watch = (dataset: Dataset, environment: Environment) => Promise<void>;

/** One check of an environment at a time. Those who ask while it is under way share the next. */
export function watchEvidence(workspace: Workspace): Watch {
  const latest = new Map<string, { check: Promise<void>; hasBegun: boolean }>();
  return (dataset, environment) => {
    if (!environment.fingerprint) return Promise.resolve();
    const key = `${dataset.name} ${environment.name} ${environment.hash}`;
    const last = latest.get(key);
    if (last && !last.hasBegun) return last.check;
    const next = {
      hasBegun: false,
      check: Promise.allSettled([last?.check]).then((): Promise<void> => {
        next.hasBegun = true;
        return requireUnchanged(workspace, dataset, environment);
      }),
    };
    latest.set(key, next);
    return next.check;
  };
}
