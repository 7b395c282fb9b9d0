import type { Command } from "commander";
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

/** What a command prints: one of the two forms, never both. */
export interface Output {
  json: unknown;
  text: () => string;
  exitStatus?: number;
}

export type Action = (this: Command) => Promise<void>;

/** A command that has streamed to standard output by itself returns nothing. */
export function action<Options>(
  run: (context: Context<Options>) => Promise<Output | undefined>,
): Action {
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
