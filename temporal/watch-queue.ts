import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "@temporalio/client";
import { GroundsealError } from "../core/base/errors.ts";
import type { Workspace } from "../core/base/workspace.ts";
import type { SharedQueues } from "../schemas/pipeline.ts";
import { queueNameOf, presenceQueueOf } from "./names.ts";
import type { TemporalSession } from "./session.ts";

type QueueType = Parameters<Client["workflowService"]["describeTaskQueue"]>[0]["taskQueueType"];

// eslint-disable-next-line @typescript-eslint/no-unsafe-enum-assignment -- The client exports no such enum.
const ACTIVITY_QUEUE: QueueType = 2;
const LOOK_MILLISECONDS = 2000;
const FIRST_PATIENCE_MILLISECONDS = 10_000;
/** An idle worker polls anew every minute, and the server goes on listing a dead one. */
const PATIENCE_MILLISECONDS = 90_000;

/** Ends only when `signal` fires, or with an error once no worker serves the queue. */
export async function watchQueue(
  { client, namespace }: TemporalSession,
  workspace: Workspace,
  queue: keyof SharedQueues,
  signal: AbortSignal,
): Promise<never> {
  const name = queueNameOf(workspace, queue);
  const request = {
    namespace,
    taskQueue: { name: presenceQueueOf(name) },
    taskQueueType: ACTIVITY_QUEUE,
  };
  let deadline = Date.now() + FIRST_PATIENCE_MILLISECONDS;
  const seen = new Map<string, string>();
  while (Date.now() < deadline) {
    await sleep(LOOK_MILLISECONDS, undefined, { signal }).catch(() => signal.throwIfAborted());
    const reply = await client.workflowService.describeTaskQueue(request).catch(() => undefined);
    // A server that does not answer says nothing about the workers.
    let isAlive = reply === undefined;
    for (const { identity, lastAccessTime } of reply?.pollers ?? []) {
      // Compared only with itself, since the server's clock is not ours.
      const polled = String(lastAccessTime?.seconds?.toNumber());
      isAlive ||= seen.get(identity ?? "") !== polled;
      seen.set(identity ?? "", polled);
    }
    if (isAlive) deadline = Date.now() + PATIENCE_MILLISECONDS;
  }
  throw new GroundsealError(
    "temporal-unavailable",
    `No worker is polling the task queue ${name}.`,
    `Start one with \`groundseal worker --workspace ${workspace.id} --queues ${queue}\`, and repeat the command. ` +
      "With `workers: own` in groundseal.yaml, a command does this work itself.",
  );
}
