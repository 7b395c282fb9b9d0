import type { Command } from "commander";
import { examples, workspaceAction } from "../action.ts";

export function addWorker(program: Command): void {
  program
    .command("worker")
    .description("do this workspace's pipeline work until stopped")
    .addHelpText("after", examples("worker", "-C /srv/benchmarks worker"))
    .action(
      workspaceAction(async ({ workspace, terminal }) => {
        const { openLink } = await import("../../temporal/link.ts");
        const { taskQueueOf } = await import("../../temporal/names.ts");
        const taskQueue = taskQueueOf(workspace);
        const link = await openLink(workspace, { onNotice: (text) => terminal.say(text) });
        const stopping = new AbortController();
        for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stopping.abort());
        try {
          await link.stand(stopping.signal, () =>
            terminal.say(`Working on the task queue ${taskQueue}. Ctrl-C stops.`),
          );
        } finally {
          await link.close();
        }
        return { json: { taskQueue, stopped: true }, text: () => "The worker has stopped." };
      }),
    );
}
