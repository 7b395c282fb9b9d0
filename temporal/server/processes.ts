import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { systemCodeOf } from "../../core/base/errors.ts";

const HAS_PROC = process.platform === "linux";
const DEATH_MILLISECONDS = 5000;

/**
 * How a server's command line begins. Servers are recognised by it and never by a stored pid alone:
 * it is there from the first instant, a stranger with a reused pid lacks it, and so does a zombie.
 */
export function identifyingArguments(database: string): string[] {
  return ["server", "start-dev", "--db-filename", database, "--headless"];
}

export function isServer(pid: number, database: string): boolean {
  return commandLineOf(pid).includes(identifyingArguments(database).join(" "));
}

/**
 * Ends every server on this file. SIGKILL loses nothing, since the server commits to SQLite before
 * it replies, and a graceful stop takes seconds. Synchronous, so that it can run as Node exits.
 */
export function killServers(database: string): number[] {
  const pids = candidates().filter((pid) => isServer(pid, database));
  for (const pid of pids) {
    try {
      process.kill(pid, "SIGKILL");
    } catch (error) {
      if (systemCodeOf(error) !== "ESRCH") throw error;
    }
  }
  blockUntil(() => !pids.some((pid) => isServer(pid, database)), DEATH_MILLISECONDS);
  return pids;
}

/** Waits without the event loop, for what takes only a few milliseconds. */
export function blockUntil(isDone: () => boolean, limitMilliseconds: number): void {
  const deadline = performance.now() + limitMilliseconds;
  while (!isDone() && performance.now() < deadline) {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
  }
}

function candidates(): number[] {
  const lines = HAS_PROC
    ? readdirSync("/proc")
    : ps("-A", "-o", "pid=", "-o", "args=").filter((line) => line.includes("start-dev"));
  return lines.map((line) => Number.parseInt(line)).filter((pid) => pid > 0);
}

function commandLineOf(pid: number): string {
  if (!HAS_PROC) return ps("-p", String(pid), "-o", "args=").join("\n");
  try {
    return readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ");
  } catch {
    return "";
  }
}

function ps(...args: string[]): string[] {
  const env = { ...process.env, LC_ALL: "en_US.UTF-8" };
  const result = spawnSync("ps", ["-ww", ...args], { encoding: "utf8", env, maxBuffer: 2 ** 26 });
  if (result.error) throw result.error;
  return result.stdout.split("\n");
}
