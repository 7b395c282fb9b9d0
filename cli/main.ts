import { CommanderError } from "commander";
import { GroundsealError, toFailure } from "../core/base/errors.ts";
import { EXIT_STATUS } from "../schemas/error-codes.ts";
import { keepHeapTight } from "./heap.ts";
import { firstFew } from "./layout.ts";
import { runProgram } from "./program.ts";
import { harmless } from "./terminal.ts";

const MOST_LINES_SHOWN = 1000;

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

keepHeapTight();
runProgram(process.argv.slice(2)).catch((error: unknown) => {
  if (!(error instanceof CommanderError)) report(error);
  else if (error.exitCode !== 0) report(usageError(error));
});

function usageError({ code, message }: CommanderError): GroundsealError {
  const text = code === "commander.help" ? "A command is missing." : asSentences(message);
  return new GroundsealError("usage", text, "Add --help to see what the command takes.");
}

/** Commander writes "error: unknown command 'x'", with any suggestion in brackets below. */
function asSentences(message: string): string {
  return message
    .replace(/^error: (.)/, (_, first: string) => first.toUpperCase())
    .replace(/\n\((Did you mean .*)\)$/, ". $1")
    .replace(/(?<![.?])$/, ".");
}

function report(error: unknown): void {
  const failure = toFailure(error);
  const status = EXIT_STATUS[failure.code];
  process.exitCode = status;
  if (process.env.GROUNDSEAL_LOG && error instanceof Error)
    process.stderr.write(`${harmless(error.stack ?? "")}\n`);
  if (process.argv.includes("--json")) {
    process.stdout.write(`${JSON.stringify({ error: failure }, null, 2)}\n`);
    return;
  }
  const message = firstFew(failure.message.split("\n"), MOST_LINES_SHOWN).join("\n");
  process.stderr.write(
    harmless(`${status === 3 ? "Refused" : "Error"}: ${message}\n${failure.hint}\n`),
  );
}
