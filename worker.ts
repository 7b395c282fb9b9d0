import { Worker, type WorkerOptions, type WorkerTuner } from "@temporalio/worker";
import { agentActivities } from "./activities/agents.ts";
import { gradingActivities } from "./activities/grading.ts";
import { heartbeatInterceptor } from "./activities/heartbeat.ts";
import { retryInterceptor } from "./activities/retried.ts";
import { treeActivities, type OtherWorkers } from "./activities/tree.ts";
import { underWayInterceptor } from "./activities/under-way.ts";
import { keptDatasets } from "./core/grading/datasets.ts";
import { Intake, type Runner } from "./core/running/runs.ts";
import { packageFile } from "./core/base/system.ts";
import { readSettings, type Workspace } from "./core/base/workspace.ts";
import type { Queue } from "./schemas/pipeline.ts";
import { queueNameOf, presenceQueueOf } from "./temporal/names.ts";
import { Pollers } from "./temporal/pollers.ts";
import { sharedQueuesOf } from "./temporal/queues.ts";
import type { TemporalSession } from "./temporal/session.ts";
import { watchQueue } from "./temporal/watch-queue.ts";
import { underRecordedNames } from "./workflows/recorded-names.ts";
import { suiteTools } from "./core/grading/grades.ts";

export interface RunningWorker {
  /** Rejects if the worker fails. */
  ended: Promise<void>;
  /** Finishes the runs under way, and starts no more. */
  stop(): Promise<void>;
}

export interface Duties {
  /** By default, the work tree's, and a shared one from when its own work first needs it. */
  queues?: readonly Queue[];
  /** The runs under way at once. By default, the `concurrency` of those who order them. */
  slots?: number;
}

export async function startWorker(
  workspace: Workspace,
  session: TemporalSession,
  onProgress: (text: string) => void,
  { queues, slots }: Duties = {},
): Promise<RunningWorker> {
  const intake = new Intake();
  let opening: Promise<Runner> | undefined;
  const runner = (): Promise<Runner> =>
    (opening ??= import("./activities/model-work.ts").then(({ openRunner }) =>
      openRunner(workspace, { taskTools: suiteTools, slots, intake }),
    ));
  const datasets = keptDatasets(workspace);
  const agents = agentActivities(workspace, datasets, runner);
  const grading = gradingActivities(workspace, datasets, onProgress);
  const others: OtherWorkers = {
    queues: await sharedQueuesOf(workspace),
    async watch(queue, signal) {
      if (!queues && (await readSettings(workspace)).workers === "own") await serve(queue);
      return watchQueue(session, workspace, queue, signal);
    },
  };

  const tree = treeActivities(workspace, datasets, others, onProgress);

  const optionsOf: Record<Queue, Partial<WorkerOptions>> = {
    tree: {
      workflowBundle: { codePath: packageFile("dist", "workflows.js") },
      // With a local store, this queue is the only one.
      activities: { ...tree, ...grading, ...agents },
      // Workers come and go with commands: the server must not wait long for one that has left.
      stickyQueueScheduleToStartTimeout: "1 second",
      maxCachedWorkflows: 200,
      // Batches mostly wait for room to run, and must not crowd out the pipeline's other activities.
      maxConcurrentActivityTaskExecutions: 2000,
    },
    agents: { activities: agents, tuner: tunerOf(intake), maxConcurrentActivityTaskPolls: 1 },
    grading: { activities: grading },
  };
  const [connection, { namespace }] = [await session.workerConnection(), session];
  const create = (taskQueue: string, options: Partial<WorkerOptions>): Promise<Worker> =>
    Worker.create({
      ...{ connection, namespace, taskQueue },
      interceptors: {
        activity: [
          heartbeatInterceptor,
          retryInterceptor(session.retries.report),
          underWayInterceptor(workspace),
        ],
      },
      maxHeartbeatThrottleInterval: "2 seconds",
      ...options,
      activities: underRecordedNames(options.activities ?? {}),
    });

  const pollers = new Pollers();
  async function serve(queue: Queue): Promise<void> {
    const name = queueNameOf(workspace, queue);
    await pollers.start(name, () => create(name, optionsOf[queue]));
    if (queue === "tree") return;
    await pollers.start(presenceQueueOf(name), () => create(presenceQueueOf(name), PRESENCE));
  }

  const ended = pollers.ended.finally(() => opening?.then((opened) => opened.close()));
  // Whoever waits on the worker hears of a failure; until then it must not end the process.
  ended.catch(() => undefined);
  async function stop(): Promise<void> {
    pollers.stop();
    await ended.catch(() => undefined);
  }
  try {
    for (const queue of queues ?? ["tree" as const]) await serve(queue);
  } catch (error) {
    await stop();
    throw error;
  }
  return { ended, stop };
}

/** Nothing is ever sent there. The SDK polls only if it has an activity. */
const PRESENCE: Partial<WorkerOptions> = {
  activities: { present: () => Promise.resolve() },
  maxConcurrentActivityTaskPolls: 1,
};

/** The SDK polls for a batch only while it holds a permit, and the intake gives those out. */
function tunerOf(intake: Intake): WorkerTuner {
  const unused = { type: "fixed-size", numSlots: 2 } as const;
  return {
    activityTaskSlotSupplier: {
      type: "custom",
      reserveSlot: (_context, signal) => intake.request(signal),
      tryReserveSlot: () => null,
      markSlotUsed: () => undefined,
      releaseSlot: ({ permit }) => intake.withdraw(permit),
    },
    workflowTaskSlotSupplier: unused,
    localActivityTaskSlotSupplier: unused,
    nexusTaskSlotSupplier: unused,
  };
}
