import { proxyActivities } from "@temporalio/workflow";
import type { Activities } from "../activities/index.ts";

/** An activity's own errors are final. Only the silence of a dead worker is retried. */
const options = {
  startToCloseTimeout: "7 days",
  heartbeatTimeout: "10 seconds",
  retry: { initialInterval: "100 milliseconds", maximumInterval: "5 seconds" },
} as const;

export const activities = proxyActivities<Omit<Activities, "runBatch">>(options);

/** Giving up on a batch too soon wastes nothing: its runs end anyway, and their slots are claimed. */
export const batchActivities = proxyActivities<Pick<Activities, "runBatch">>({
  ...options,
  heartbeatTimeout: "5 seconds",
});
