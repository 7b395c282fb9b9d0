import { openWorkspace, workspaceAt, type Workspace } from "../../core/base/workspace.ts";
import type { Queue } from "../../schemas/pipeline.ts";
import { openLink } from "../../temporal/link.ts";
import type { Address } from "../../temporal/monitoring/endpoints.ts";
import type { Monitor } from "../../temporal/monitoring/monitor.ts";
import { queueNameOf } from "../../temporal/names.ts";
import { chooseQueues, requireOwnServer } from "../../temporal/queues.ts";
import { action, type Context, type Output } from "../action.ts";

interface Options {
  queues?: Queue[];
  workspace?: string;
  slots?: number;
  monitor?: Address;
}

export default action<Options>(async (context) => {
  const id = context.options.workspace;
  const workspace = id ? workspaceAt(process.cwd(), id) : await openWorkspace();
  return workMonitored(workspace, context).finally(() => workspace.close());
});

async function workMonitored(workspace: Workspace, context: Context<Options>): Promise<Output> {
  const stopper = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stopper.abort());
  const [stopping, { monitor: address, slots }] = [stopper.signal, context.options];
  if (!address) return work(workspace, context, stopping);

  const { startMonitor } = await import("../../temporal/monitoring/monitor.ts");
  const monitor = await startMonitor(workspace, { address, slots, stopping });
  context.terminal.say(`Serving /healthz, /readyz and /metrics at ${monitor.url}`);
  return work(monitor.workspace, context, stopping, monitor).finally(() => monitor.close());
}

async function work(
  workspace: Workspace,
  { options, terminal }: Context<Options>,
  stopping: AbortSignal,
  monitor?: Monitor,
): Promise<Output> {
  const hasCheckout = options.workspace === undefined;
  const chosen = await chooseQueues(workspace, { asked: options.queues, hasCheckout });
  if (!hasCheckout) await requireOwnServer(workspace);
  // A store that cannot be reached must stop this worker, and not fail somebody's work.
  await workspace.store();
  const taskQueues = chosen.map((queue) => queueNameOf(workspace, queue));
  const link = await openLink(
    workspace,
    { onNotice: (text) => terminal.say(text) },
    { queues: chosen, slots: options.slots },
  );
  try {
    await link.stand(stopping, () => {
      monitor?.markPolling(() => link.ping());
      const noun = taskQueues.length === 1 ? "queue" : "queues";
      terminal.say(`Working on the task ${noun} ${taskQueues.join(", ")}. Ctrl-C stops.`);
    });
  } finally {
    await link.close();
  }
  return {
    json: { taskQueue: taskQueues.at(-1), taskQueues, stopped: true },
    text: () => "The worker has stopped.",
  };
}
