import { spawn } from "node:child_process";
import { GroundsealError, systemCodeOf } from "../errors.ts";

export interface ProgramResult {
  ok: boolean;
  stdout: string;
  stderr: string;
}

/** Runs a program with no shell and collects its short output. */
export function runProgram(
  program: string,
  args: string[],
  input: string | Uint8Array = "",
): Promise<ProgramResult> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args);
    const output = { stdout: "", stderr: "" };
    child.stdout.setEncoding("utf8").on("data", (text: string) => (output.stdout += text));
    child.stderr.setEncoding("utf8").on("data", (text: string) => (output.stderr += text));
    // A program may fail before it reads; its exit status says why.
    child.stdin.on("error", () => undefined).end(input);
    child.on("close", (status) => resolve({ ok: status === 0, ...output }));
    child.on("error", (error) => {
      const missing = new GroundsealError(
        "tool-missing",
        `${program} is not installed, or not on PATH.`,
        "Install it. `groundseal doctor` lists what is needed.",
      );
      reject(systemCodeOf(error) === "ENOENT" ? missing : error);
    });
  });
}
