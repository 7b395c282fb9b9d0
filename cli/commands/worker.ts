import { InvalidArgumentError, type Command } from "commander";
import type { Address } from "../../temporal/monitoring/endpoints.ts";
import type { Monitor } from "../../temporal/monitoring/monitor.ts";
import type { Workspace } from "../../core/base/workspace/workspace.ts";
import type { Queue } from "../../schemas/pipeline.ts";
import { action, examples, positiveInteger, type Context, type Output } from "../action.ts";

const QUEUES: readonly Queue[] = ["agents", "grading", "tree"];
const MOST_SLOTS = 500;
const LAST_PORT = 65_535;

interface Options {
  queues?: Queue[];
  workspace?: string;
  slots?: number;
  monitor?: Address;
}

export function addWorker(program: Command): void {
  program
    .command("worker")
    .description("do a workspace's pipeline work until stopped")
    .option(
      "--queues <names>",
      "agents, grading or tree, with commas (default: all it can)",
      queues,
    )
    .option("--workspace <id>", "work without a checkout, with this folder as a cache", workspaceId)
    .option("--slots <count>", "the runs under way at once (default: `concurrency`)", slots)
    .option(
      "--monitor <[host:]port>",
      "serve health and metrics (default host: 127.0.0.1)",
      address,
    )
    .addHelpText(
      "after",
      examples(
        "worker",
        "worker --monitor 9464",
        "-C /var/cache/groundseal worker --workspace ID --queues agents --slots 5",
      ),
    )
    .action(
      action<Options>(async (context) => {
        const { openWorkspace, workspaceAt } =
          await import("../../core/base/workspace/workspace.ts");
        const id = context.options.workspace;
        const workspace = id ? workspaceAt(process.cwd(), id) : await openWorkspace();
        return workMonitored(workspace, context).finally(() => workspace.close());
      }),
    );
}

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
  const { openLink } = await import("../../temporal/link.ts");
  const { queueNameOf } = await import("../../temporal/names.ts");
  const { chooseQueues, requireOwnServer } = await import("../../temporal/queues.ts");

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

function queues(text: string): Queue[] {
  const names = text.split(",").map((name) => name.trim());
  const known = QUEUES.filter((queue) => names.includes(queue));
  if (known.length === new Set(names).size) return known;
  throw new InvalidArgumentError(`The queues are ${QUEUES.join(", ")}.`);
}

function workspaceId(text: string): string {
  if (/^[\w-]{1,100}$/.test(text.trim())) return text.trim();
  throw new InvalidArgumentError("It must be the text of the workspace's .groundseal-id file.");
}

function slots(text: string): number {
  const count = positiveInteger(text);
  if (count <= MOST_SLOTS) return count;
  throw new InvalidArgumentError(`It must be at most ${MOST_SLOTS}.`);
}

function address(text: string): Address {
  const [, ipv6, name, port] = /^(?:(?:\[([\da-f:.]+)\]|([\w.-]+))?:)?(\d{1,5})$/i.exec(text) ?? [];
  if (Number(port) <= LAST_PORT) return { host: ipv6 ?? name ?? "127.0.0.1", port: Number(port) };
  throw new InvalidArgumentError("It must be PORT or HOST:PORT, such as 9464 or [::1]:9464.");
}
