import { Worker } from "@temporalio/worker";
import { heartbeatInterceptor } from "./activities/heartbeat.ts";
import { createActivities } from "./activities/index.ts";
import type { Runner } from "./core/runs/runner.ts";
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
  let opening: Promise<Runner> | undefined;
  const runner = (): Promise<Runner> =>
    (opening ??= import("./core/runs/runner.ts").then(({ openRunner }) => openRunner(workspace)));
  const worker = await Worker.create({
    connection: await session.workerConnection(),
    namespace: session.namespace,
    taskQueue: taskQueueOf(workspace),
    workflowBundle: { codePath: packageFile("dist", "workflows.js") },
    activities: createActivities(workspace, runner, onProgress),
    interceptors: { activity: [heartbeatInterceptor] },
    // Workers come and go with commands: the server must not wait long for one that has left.
    stickyQueueScheduleToStartTimeout: "1 second",
    maxHeartbeatThrottleInterval: "2 seconds",
    maxCachedWorkflows: 200,
    // Batches mostly wait for a seat, and must not crowd out the pipeline's other activities.
    maxConcurrentActivityTaskExecutions: 2000,
  });
  const ended = worker.run().finally(() => opening?.then((opened) => opened.close()));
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
