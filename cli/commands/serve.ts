import { InvalidArgumentError, type Command } from "commander";
import { examples, workspaceAction } from "../action.ts";

export function addServe(program: Command): void {
  program
    .command("serve")
    .description("serve the review console, and do the pipeline's work until stopped")
    .option("--port <number>", "the port to listen on (default: 7417, or a free one)", portNumber)
    .addHelpText("after", examples("serve", "serve --port 8080 --key ~/.ssh/id_ed25519"))
    .action(
      workspaceAction<{ port?: number }>(async ({ workspace, terminal, options }) => {
        const { startConsole } = await import("../../console/server/start.ts");
        const { port, key } = options;
        const running = await startConsole(workspace, {
          port,
          key,
          keepsWorker: true,
          onStanding: () => terminal.say("The worker is up, and commands will attach to it."),
          onNotice: (text) => terminal.say(text),
        });
        const stopped = new Promise((resolve) => {
          for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, resolve);
        });
        const { url } = running;
        process.stdout.write(`${options.json ? JSON.stringify({ url }) : url}\n`);
        terminal.say("Open this link, and keep it to yourself: it signs as you. Ctrl-C stops.");
        await stopped;
        await running.close();
        return undefined;
      }),
    );
}

function portNumber(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError("It must be a whole number from 0 to 65535.");
  return Number(text);
}
