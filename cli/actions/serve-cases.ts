import { serveCases, type ServeCasesOptions } from "../../core/pipeline/serving.ts";
import { workspaceAction } from "../workspace-action.ts";

type Options = ServeCasesOptions & { provider?: string[]; untilEof?: boolean };

export default workspaceAction<Options>(
  async ({ workspace, terminal, args: [reference = ""], options }) => {
    const server = await serveCases(workspace, reference, {
      ...options,
      providers: options.provider,
    });
    const stopped = new Promise((resolve) => {
      for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, resolve);
      if (options.untilEof) process.stdin.once("end", resolve).once("error", resolve).resume();
    });
    const { served } = server;
    const { url, token, dataset, pinnedVersion, variant, cautions } = served;
    process.stdout.write(`${options.json ? JSON.stringify(served) : `${url}\n${token}`}\n`);
    for (const caution of cautions) terminal.say(`The judge's grades are provisional. ${caution}`);
    terminal.say(
      `Serving ${dataset} v${pinnedVersion} to ${variant.name}, whose runs are marked as not isolated. Every run that is opened counts. Ctrl-C stops.`,
    );
    await stopped;
    if (options.untilEof) process.stdin.destroy();
    await server.close();
    return undefined;
  },
);
