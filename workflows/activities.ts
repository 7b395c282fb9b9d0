import { proxyActivities } from "@temporalio/workflow";
import type { Activities } from "../activities/index.ts";

/** An activity's own errors are final. Only the silence of a dead worker is retried. */
export const activities = proxyActivities<Activities>({
  startToCloseTimeout: "7 days",
  heartbeatTimeout: "10 seconds",
  retry: { initialInterval: "100 milliseconds", maximumInterval: "5 seconds" },
});
