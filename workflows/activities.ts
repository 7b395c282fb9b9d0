import { proxyActivities, type ActivityOptions, type RetryPolicy } from "@temporalio/workflow";
import type { TreeActivities } from "../activities/tree.ts";
import type { SharedQueues } from "../schemas/pipeline.ts";
import { MOST_ATTEMPTS } from "./failures.ts";
import { recordedName } from "./recorded-names.ts";

const PAUSES: RetryPolicy = { initialInterval: "100 milliseconds", maximumInterval: "5 seconds" };

/** An activity's own errors are final. Only the silence of a dead worker is retried. */
const DEFAULTS: ActivityOptions = {
  startToCloseTimeout: "7 days",
  heartbeatTimeout: "10 seconds",
  retry: { ...PAUSES, maximumAttempts: MOST_ATTEMPTS },
};

/** Like Temporal's `proxyActivities`, but each is asked for under its recorded name. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- Activities come in as types.
export function proxy<Activities>(queues?: SharedQueues, options?: ActivityOptions): Activities {
  const all: Record<string, unknown> = proxyActivities({ ...DEFAULTS, ...options });
  const get = (_target: object, name: string): unknown => all[recordedName(name, !!queues)];
  return new Proxy({}, { get }) as Activities;
}

/** Those of the checkout's own worker. */
export const activities = proxy<TreeActivities>();

/**
 * It does no work, and ends with the work that it watches. With a limit, that work would be called
 * off on every machine because the command that ordered it was often stopped, or its laptop slept.
 */
export const { watchQueue } = proxy<TreeActivities>(undefined, { retry: PAUSES });
