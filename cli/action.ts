import type { Command } from "commander";
import { describeProblem } from "../core/base/errors.ts";
import type { Problem } from "../schemas/error.ts";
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
  /** Says what was assumed about a file, at once and under `notes` in the JSON. */
  onNote: (note: Problem) => void;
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
    const notes: string[] = [];
    const onNote = (note: Problem): void => {
      const text = describeProblem(note);
      if (notes.includes(text)) return;
      notes.push(text);
      terminal.say(`Note: ${text}`);
    };
    const output = await run({ args: this.args, options, terminal, onNote }).finally(() =>
      terminal.clearProgress(),
    );
    if (!output) return;
    const json = notes.length > 0 ? Object.assign({}, output.json, { notes }) : output.json;
    process.stdout.write(
      `${options.json ? JSON.stringify(json, null, 2) : harmless(output.text())}\n`,
    );
    process.exitCode = output.exitStatus ?? 0;
  };
}
