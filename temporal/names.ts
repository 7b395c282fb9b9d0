import { realpathSync } from "node:fs";
import { hostname } from "node:os";
import { sha256 } from "../core/base/data.ts";
import type { Workspace } from "../core/base/workspace.ts";
import type { JudgeTestOrder } from "../schemas/judge-test.ts";
import type { DatasetVersion, Queue, SnapshotRef } from "../schemas/pipeline.ts";

/** Clones share an id but not a work tree, so on a shared server each needs its own queue. */
export function taskQueueOf({ id, root }: Workspace): string {
  return `groundseal/${id}/${sha256(`${hostname()} ${realpathSync(root)}`).slice(0, 8)}`;
}

export function queueNameOf(workspace: Workspace, queue: Queue): string {
  return queue === "tree" ? taskQueueOf(workspace) : `groundseal/${workspace.id}/${queue}`;
}

/** A worker with no room does not poll its queue. It always polls this one, to show that it lives. */
export function presenceQueueOf(queueName: string): string {
  return `${queueName}/roll-call`;
}

export function judgeTestIdOf(workspace: Workspace, order: JudgeTestOrder): string {
  const name = sha256(JSON.stringify(order)).slice(0, 12);
  return `${taskQueueOf(workspace)}/_judges/${order.judge}/${name}`;
}

export function workflowIdOf(workspace: Workspace, { dataset, version }: DatasetVersion): string {
  return `${taskQueueOf(workspace)}/${dataset}/v${version}`;
}

/** The same request has the same id, so a repeated command joins the work of one that died. */
export function requestIdOf(workspace: Workspace, workflow: string, request: SnapshotRef): string {
  const name = sha256(JSON.stringify(request)).slice(0, 12);
  return `${taskQueueOf(workspace)}/${request.dataset}/${workflow}/${name}`;
}
