import { ActivityCancellationType, proxyActivities } from "@temporalio/workflow";
import type { AgentActivities } from "../activities/agents.ts";
import type { GradingActivities } from "../activities/grading.ts";
import type { TreeActivities } from "../activities/tree.ts";
import type { SharedQueues } from "../schemas/pipeline.ts";

/** An activity's own errors are final. Only the silence of a dead worker is retried. */
const options = {
  startToCloseTimeout: "7 days",
  heartbeatTimeout: "10 seconds",
  retry: { initialInterval: "100 milliseconds", maximumInterval: "5 seconds" },
} as const;

export const activities = proxyActivities<TreeActivities>(options);

/** Without shared queues, these go to the checkout's own. */
export function gradingActivities(queues?: SharedQueues): GradingActivities {
  return proxyActivities<GradingActivities>({ ...options, taskQueue: queues?.grading });
}

/** Giving up on a batch too soon wastes nothing: its runs end anyway, and their slots are claimed. */
export function agentActivities(queues?: SharedQueues): AgentActivities {
  return proxyActivities<AgentActivities>({
    ...options,
    heartbeatTimeout: "5 seconds",
    ...(queues && {
      taskQueue: queues.agents,
      cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
    }),
  });
}
