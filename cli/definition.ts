// The files in commands/ only define flags and help, so that `--help` loads no action.
import { InvalidArgumentError, Option, type Command } from "commander";
import type { Action } from "./action.ts";

export const OUTPUT = ["-o, --output <file>", "write this file, not standard output"] as const;

/** How many events `labels` lists without `--all`. */
export const LABELS_SHOWN = 50;

/** Loads a file of actions/, and all that it imports, only when its command runs. */
export function lazily(
  load: (options: Record<string, unknown>) => Promise<{ default: Action }>,
): Action {
  return async function (this: Command) {
    const { default: run } = await load(this.opts());
    await run.call(this);
  };
}

export function examples(...commands: string[]): string {
  return `\nExamples:\n${commands.map((command) => `  groundseal ${command}`).join("\n")}`;
}

export function positiveInteger(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text))
    throw new InvalidArgumentError("It must be a whole number above 0.");
  return Number(text);
}

export function portNumber(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError("It must be a whole number from 0 to 65535.");
  return Number(text);
}

export function repeatable(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** Whoever can edit a workspace can sign in it. These two options take trust from outside. */
export function withTrustOptions(command: Command): Command {
  return command
    .option("--expect <hash>", "refuse any dataset hash but this one")
    .option("--signers <file>", "trust this allowed-signers file, not the workspace's");
}

export function signingCommand(parent: Command, name: string, description: string): Command {
  return parent
    .command(name)
    .description(description)
    .argument("<dataset>")
    .option("--expect <hash>", "refuse to sign any other hash");
}

export function sheetOption(): Option {
  return new Option("--sheet <name>", "the sheet to read, of a workbook that has several");
}

export function encodingOption(): Option {
  return new Option(
    "--encoding <name>",
    "such as windows-1251 or shift_jis (default: Unicode, else windows-1252)",
  );
}
