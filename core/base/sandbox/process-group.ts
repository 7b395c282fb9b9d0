import { spawn, type ChildProcess } from "node:child_process";
import { openSync, readdirSync, readFileSync } from "node:fs";

type Descriptor = number | "pipe" | "ignore";

export interface GroupOptions {
  cwd: string;
  env: Record<string, string>;
  /** At most five. */
  stdio: readonly Descriptor[];
}

const LIFELINE_FD = 5;
/** The lifeline closes when groundseal dies, however it dies. A watcher then kills the group. */
const WITH_LIFELINE = '(read _ <&5; kill -s KILL 0) >&- 2>&- 3>&- 4>&- & exec "$@" 5<&-';
const O_CLOEXEC = 0o2000000;

let covers: Descriptor[] | undefined;

/** Starts a command in a process group that ends when the command does, or this process. */
export function spawnGroup(command: readonly string[], options: GroupOptions): ChildProcess {
  covers ??= coverInherited();
  const stdio = covers.map((cover, index) => options.stdio[index] ?? cover);
  stdio[LIFELINE_FD] = "pipe";
  const child = spawn("/bin/sh", ["-c", WITH_LIFELINE, "sh", ...command], {
    ...options,
    stdio,
    detached: true,
  });
  return child.on("exit", () => child.stdio.at(LIFELINE_FD)?.destroy());
}

/** A file that groundseal was started with would pass on to the agent. /dev/null takes its place. */
function coverInherited(): Descriptor[] {
  const open = process.platform === "linux" ? readdirSync("/proc/self/fd").map(Number) : [];
  const inherited = open.filter((descriptor) => descriptor > 2 && survivesExec(descriptor));
  const nothing = openSync("/dev/null", "r");
  return Array.from({ length: Math.max(LIFELINE_FD, ...inherited) + 1 }, (_, descriptor) =>
    inherited.includes(descriptor) ? nothing : "ignore",
  );
}

function survivesExec(descriptor: number): boolean {
  try {
    const flags = /^flags:\s*(\d+)/m.exec(readFileSync(`/proc/self/fdinfo/${descriptor}`, "utf8"));
    return (Number.parseInt(flags?.[1] ?? "0", 8) & O_CLOEXEC) === 0;
  } catch {
    return false;
  }
}
