// Command files import core lazily, inside their action, so that `--help` loads none of it.
import { InvalidArgumentError, type Command } from "commander";
import type { Workspace } from "../core/base/workspace/workspace.ts";
import { harmless, openTerminal, type Terminal } from "./terminal.ts";

export interface GlobalOptions {
  json?: boolean;
  yes?: boolean;
  key?: string;
}

export interface Context<Options> {
  args: string[];
  options: Options & GlobalOptions;
  terminal: Terminal;
}

export interface WorkspaceContext<Options = object> extends Context<Options> {
  workspace: Workspace;
}

/** What a command prints: one of the two forms, never both. */
export interface Output {
  json: unknown;
  text: () => string;
  exitStatus?: number;
}

/** A command that has streamed to standard output by itself returns nothing. */
export function action<Options>(
  run: (context: Context<Options>) => Promise<Output | undefined>,
): (this: Command) => Promise<void> {
  return async function (this: Command) {
    const options = this.optsWithGlobals<Options & GlobalOptions>();
    const terminal = openTerminal();
    const output = await run({ args: this.args, options, terminal }).finally(() =>
      terminal.clearProgress(),
    );
    if (!output) return;
    process.stdout.write(
      `${options.json ? JSON.stringify(output.json, null, 2) : harmless(output.text())}\n`,
    );
    process.exitCode = output.exitStatus ?? 0;
  };
}

export function workspaceAction<Options = object>(
  run: (context: WorkspaceContext<Options>) => Promise<Output | undefined>,
): (this: Command) => Promise<void> {
  return action<Options>(async (context) => {
    const { openWorkspace } = await import("../core/base/workspace/workspace.ts");
    const workspace = await openWorkspace();
    try {
      return await run({ ...context, workspace });
    } finally {
      await workspace.close();
    }
  });
}

/** The subcommand that groups others, such as `import` or `approve`. */
export function commandGroup(program: Command, name: string, description: string): Command {
  return (
    program.commands.find((command) => command.name() === name) ??
    program.command(name).description(description)
  );
}

export function examples(...commands: string[]): string {
  return `\nExamples:\n${commands.map((command) => `  groundseal ${command}`).join("\n")}`;
}

export function positiveInteger(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text))
    throw new InvalidArgumentError("It must be a whole number above 0.");
  return Number(text);
}

export function repeatable(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
