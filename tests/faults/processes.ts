import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Duplex } from "node:stream";
import { systemCodeOf } from "../../core/base/errors.ts";
import { packageFile } from "../../core/base/system/package-files.ts";

/** Every process of a schedule inherits this variable, with the schedule's folder as its value. */
export const MARK = "FAULT_SCHEDULE";

export interface Command {
  name: string;
  stdout: string;
  stderr: string;
  /** The exit status, or the signal that ended it. */
  ended: Promise<number | string>;
  /** It has loaded, and reported an event. */
  hasBegun: boolean;
  /** By the suite. */
  wasKilled: boolean;
  isRunning(): boolean;
  /** False if it had ended already. */
  kill(signal?: NodeJS.Signals): boolean;
}

export interface Launch {
  env: NodeJS.ProcessEnv;
  /** Goes before the command. It must end by becoming the command, as `nsenter` does. */
  prefix?: string[];
  onEvent: (event: string) => Promise<void>;
}

/** Starts the built command with a tripwire in it. */
export function launch(args: string[], { env, prefix = [], onEvent }: Launch): Command {
  const node = [process.execPath, "--import", join(import.meta.dirname, "tripwire.mjs")];
  const [program = "", ...rest] = [...prefix, ...node, packageFile("dist", "cli.js"), ...args];
  const child = spawn(program, rest, { env, stdio: ["ignore", "pipe", "pipe", "pipe"] });
  const command: Command = {
    name: args.join(" "),
    stdout: "",
    stderr: "",
    ended: once(child, "close").then(([status, signal]) => signal ?? status),
    hasBegun: false,
    wasKilled: false,
    isRunning: () => !command.wasKilled && child.exitCode === null && child.signalCode === null,
    kill(signal = "SIGKILL") {
      if (!command.isRunning()) return false;
      command.wasKilled = signal === "SIGKILL";
      return child.kill(signal);
    },
  };
  child.stdout?.setEncoding("utf8").on("data", (text) => (command.stdout += text));
  child.stderr?.setEncoding("utf8").on("data", (text) => (command.stderr += text));
  const line = child.stdio[3] as Duplex;
  createInterface({ input: line })
    .on("line", (event) => {
      command.hasBegun = true;
      void onEvent(event).finally(() => line.write("\n"));
    })
    // The line breaks when the command is killed.
    .on("error", () => undefined);
  line.on("error", () => undefined);
  return command;
}

export interface Marked {
  pid: number;
  commandLine: string;
}

/** The living processes that a schedule started, however detached, and no others. */
export function markedProcesses(folder: string): Marked[] {
  const read = (pid: string, file: string): string[] => {
    try {
      return readFileSync(`/proc/${pid}/${file}`, "utf8").split("\0");
    } catch {
      return [];
    }
  };
  return readdirSync("/proc")
    .filter((pid) => /^\d+$/.test(pid) && read(pid, "environ").includes(`${MARK}=${folder}`))
    .map((pid) => ({ pid: Number(pid), commandLine: read(pid, "cmdline").join(" ") }));
}

/** False if it had ended already. */
export function killProcess({ pid }: Marked): boolean {
  try {
    return process.kill(pid, "SIGKILL");
  } catch (error) {
    if (systemCodeOf(error) === "ESRCH") return false;
    throw error;
  }
}
