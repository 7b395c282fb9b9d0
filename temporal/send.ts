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
import type { Workspace } from "../core/base/workspace.ts";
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
import type * as workflows from "../workflows/index.ts";
import { judgeTestIdOf, requestIdOf, taskQueueOf, workflowIdOf } from "./names.ts";
import { sharedQueuesOf } from "./queues.ts";
import type { TemporalSession } from "./session.ts";

const ATTEMPTS = 5;

type Caller = Pick<TemporalSession, "client" | "retries">;

/** Sends an Update to a dataset version's workflow, which is started if it is not running. */
export async function sendUpdate<Message extends Request>(
  caller: Caller,
  workspace: Workspace,
  target: DatasetVersion,
  update: UpdateDefinition<Reply, [Message]>,
  message: Message,
): Promise<Reply> {
  const workflowId = workflowIdOf(workspace, target);
  return watching(caller, workflowId, (client) =>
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

export function executeRuns(
  caller: Caller,
  workspace: Workspace,
  request: RunRequest,
): Promise<void> {
  return execute(caller, workspace, "runs", requestIdOf(workspace, "runs", request), request);
}

export function executeVerdicts(
  caller: Caller,
  workspace: Workspace,
  order: JudgeOrder,
): Promise<Judged> {
  return execute(caller, workspace, "verdicts", requestIdOf(workspace, "verdicts", order), order);
}

export function executeJudgeTest(
  caller: Caller,
  workspace: Workspace,
  order: JudgeTestOrder,
): Promise<void> {
  return execute(caller, workspace, "judgeTest", judgeTestIdOf(workspace, order), order);
}

/** Ends a workflow with its children, if it is running. The next request starts it afresh. */
export function endWorkflow(client: Client, workflowId: string): Promise<void> {
  return persistently(client, workflowId, async () => {
    try {
      await client.workflow.getHandle(workflowId).terminate("A command went on without it.");
    } catch (error) {
      if (!(error instanceof WorkflowNotFoundError)) throw error;
    }
  });
}

/** Starts a workflow, or joins it, and waits for its end. */
async function execute<Result>(
  caller: Caller,
  workspace: Workspace,
  workflow: keyof typeof workflows,
  workflowId: string,
  order: object,
): Promise<Result> {
  const args = [order, await sharedQueuesOf(workspace)];
  return watching(caller, workflowId, (client) =>
    client.workflow.execute<(...args: unknown[]) => Promise<Result>>(workflow, {
      ...startOptions(workspace, workflowId),
      args,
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

function watching<Value>(
  { client, retries }: Caller,
  workflowId: string,
  request: (client: Client) => Promise<Value>,
): Promise<Value> {
  return retries.during(
    workflowId,
    persistently(client, workflowId, () => request(client)),
  );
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
