import { proxyActivities, type ActivityOptions } from "@temporalio/workflow";
import type { TreeActivities } from "../activities/tree.ts";
import type { SharedQueues } from "../schemas/pipeline.ts";
import { MOST_ATTEMPTS } from "./failures.ts";
import { recordedName } from "./recorded-names.ts";

/** An activity's own errors are final. Only the silence of a dead worker is retried. */
const DEFAULTS: ActivityOptions = {
  startToCloseTimeout: "7 days",
  heartbeatTimeout: "10 seconds",
  retry: {
    initialInterval: "100 milliseconds",
    maximumInterval: "5 seconds",
    maximumAttempts: MOST_ATTEMPTS,
  },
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
