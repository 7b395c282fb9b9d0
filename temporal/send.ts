import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import {
  isGrpcServiceError,
  WithStartWorkflowOperation,
  WorkflowNotFoundError,
  type Client,
  type WorkflowOptions,
} from "@temporalio/client";
import type { UpdateDefinition } from "@temporalio/common";
import { fromFailure, GroundsealError, messageOf } from "../core/base/errors.ts";
import type { Workspace } from "../core/base/workspace/workspace.ts";
import type { JudgeTestOrder } from "../schemas/judge-test.ts";
import type {
  DatasetVersion,
  Judged,
  JudgeOrder,
  Reply,
  Request,
  RunRequest,
} from "../schemas/pipeline.ts";
import { unwrapFailure } from "../workflows/failures.ts";
import { REVISION } from "../workflows/messages.ts";
import type { verdicts } from "../workflows/verdicts.ts";
import { judgeTestIdOf, requestIdOf, taskQueueOf, workflowIdOf } from "./names.ts";
import { sharedQueuesOf } from "./queues.ts";

const ATTEMPTS = 5;

/** Sends an Update to a dataset version's workflow, which is started if it is not running. */
export async function sendUpdate<Message extends Request>(
  client: Client,
  workspace: Workspace,
  target: DatasetVersion,
  update: UpdateDefinition<Reply, [Message]>,
  message: Message,
): Promise<Reply> {
  const workflowId = workflowIdOf(workspace, target);
  return persistently(client, workflowId, () =>
    client.workflow.executeUpdateWithStart(update, {
      args: [message],
      updateId: randomUUID(),
      startWorkflowOperation: new WithStartWorkflowOperation("certification", {
        ...startOptions(workspace, workflowId),
        args: [target],
      }),
    }),
  );
}

/** Starts the workflow of a `run`, or joins it, and waits for its end. */
export async function executeRuns(
  client: Client,
  workspace: Workspace,
  request: RunRequest,
): Promise<void> {
  const workflowId = requestIdOf(workspace, "runs", request);
  const queues = await sharedQueuesOf(workspace);
  await persistently(client, workflowId, () =>
    client.workflow.execute("runs", {
      ...startOptions(workspace, workflowId),
      args: [request, queues],
    }),
  );
}

/** Starts the workflow that asks for missing verdicts, or joins it, and waits for its end. */
export async function executeVerdicts(
  client: Client,
  workspace: Workspace,
  order: JudgeOrder,
): Promise<Judged> {
  const workflowId = requestIdOf(workspace, "verdicts", order);
  const queues = await sharedQueuesOf(workspace);
  return persistently(client, workflowId, () =>
    client.workflow.execute<typeof verdicts>("verdicts", {
      ...startOptions(workspace, workflowId),
      args: [order, queues],
    }),
  );
}

/** Starts the workflow of a `judge test`, or joins it, and waits for its end. */
export async function executeJudgeTest(
  client: Client,
  workspace: Workspace,
  order: JudgeTestOrder,
): Promise<void> {
  const workflowId = judgeTestIdOf(workspace, order);
  const queues = await sharedQueuesOf(workspace);
  await persistently(client, workflowId, () =>
    client.workflow.execute("judgeTest", {
      ...startOptions(workspace, workflowId),
      args: [order, queues],
    }),
  );
}

function startOptions(
  workspace: Workspace,
  workflowId: string,
): WorkflowOptions & { workflowIdConflictPolicy: "USE_EXISTING" } {
  return {
    workflowId,
    taskQueue: taskQueueOf(workspace),
    workflowIdConflictPolicy: "USE_EXISTING",
    memo: { revision: REVISION },
  };
}

/** The server may be restarted, or the workflow may end, under a request. Repeating one is safe. */
async function persistently<Value>(
  client: Client,
  workflowId: string,
  request: () => Promise<Value>,
): Promise<Value> {
  for (let attempt = 1; ; attempt++) {
    try {
      await endOtherRevision(client, workflowId);
      return await request();
    } catch (error) {
      const failure = unwrapFailure(error);
      if (failure) throw fromFailure(failure);
      if (attempt === ATTEMPTS) throw unavailable(error);
      await sleep(250 * attempt);
    }
  }
}

async function endOtherRevision(client: Client, workflowId: string): Promise<void> {
  try {
    const { status, memo, runId } = await client.workflow.getHandle(workflowId).describe();
    if (status.name !== "RUNNING" || memo?.revision === REVISION) return;
    await client.workflow.getHandle(workflowId, runId).terminate("Another groundseal took over.");
  } catch (error) {
    if (!(error instanceof WorkflowNotFoundError)) throw error;
  }
}

function unavailable(error: unknown): GroundsealError {
  const cause = error instanceof Error && isGrpcServiceError(error.cause) ? error.cause : error;
  return new GroundsealError(
    "temporal-unavailable",
    `Temporal did not answer the request: ${messageOf(cause)}`,
    "Check it with `groundseal doctor`, then repeat the command. No finished work is lost.",
  );
}
