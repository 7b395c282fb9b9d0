import { setTimeout as sleep } from "node:timers/promises";
import { Failure } from "../../schemas/error.ts";
import { EXIT_STATUS } from "../../schemas/error-codes.ts";
import type { Command } from "./processes.ts";

/** Far above the longest wait of a sound command, even on a busy machine. */
const HANG_SECONDS = 240;
/** The codes of errors that groundseal did not foresee, since no schedule cancels anything. */
const UNEXPLAINED = ["internal", "interrupted"];
const STACK_TRACE = /^\s+at .+:\d+:\d+\)?$|panicked at/m;

export type Ending =
  { kind: "done"; json: any } | { kind: "killed" } | { kind: "error"; failure: Failure };

/** How a command with `--json` ended. Throws on a hang, a crash, or an error that is not clear. */
export async function endingOf(command: Command): Promise<Ending> {
  const waiting = new AbortController();
  const limit = sleep(HANG_SECONDS * 1000, "a hang", { signal: waiting.signal });
  const status = await Promise.race([command.ended, limit]).finally(() => waiting.abort());
  if (!STACK_TRACE.test(command.stderr)) {
    if (status === "SIGKILL" && command.wasKilled) return { kind: "killed" };
    const json = parse(command.stdout);
    if (status === 0 && json) return { kind: "done", json };
    const { data: failure } = Failure.safeParse(json?.error);
    const isClear = failure && !UNEXPLAINED.includes(failure.code) && failure.hint !== "";
    if (isClear && status === EXIT_STATUS[failure.code]) return { kind: "error", failure };
  }
  const said = `${command.stderr.slice(-3000)}${command.stdout.slice(-3000)}`;
  throw new Error(`\`${command.name}\` ended with ${status}:\n${said}`);
}

function parse(text: string): any {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
