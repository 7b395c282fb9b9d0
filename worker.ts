import { Worker } from "@temporalio/worker";
import { heartbeatInterceptor } from "./activities/heartbeat.ts";
import { createActivities } from "./activities/index.ts";
import { packageFile } from "./core/system/package-files.ts";
import type { Workspace } from "./core/workspace/workspace.ts";
import { taskQueueOf } from "./temporal/names.ts";
import type { TemporalSession } from "./temporal/session.ts";

export interface RunningWorker {
  /** Rejects if the worker fails. */
  ended: Promise<void>;
  stop(): Promise<void>;
}

export async function startWorker(
  workspace: Workspace,
  session: TemporalSession,
  onProgress: (text: string) => void,
): Promise<RunningWorker> {
  const worker = await Worker.create({
    connection: await session.workerConnection(),
    namespace: session.namespace,
    taskQueue: taskQueueOf(workspace),
    workflowBundle: { codePath: packageFile("dist", "workflows.js") },
    activities: createActivities(workspace, onProgress),
    interceptors: { activity: [heartbeatInterceptor] },
    // Workers come and go with commands: the server must not wait long for one that has left.
    stickyQueueScheduleToStartTimeout: "1 second",
    maxHeartbeatThrottleInterval: "2 seconds",
    maxCachedWorkflows: 200,
  });
  const ended = worker.run();
  // Whoever waits on the worker hears of a failure; until then it must not end the process.
  ended.catch(() => undefined);
  return {
    ended,
    async stop() {
      if (worker.getState() === "RUNNING") worker.shutdown();
      await ended.catch(() => undefined);
    },
  };
}
