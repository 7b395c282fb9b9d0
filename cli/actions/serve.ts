import { startConsole } from "../../console/server/start.ts";
import { workspaceAction } from "../workspace-action.ts";

export default workspaceAction<{ port?: number }>(async ({ workspace, terminal, options }) => {
  const { port, key } = options;
  // Whoever pushes from the page is not watching this terminal, so git must fail rather than ask.
  process.env.GIT_TERMINAL_PROMPT ??= "0";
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
});
