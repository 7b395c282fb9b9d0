import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

export interface Invocation {
  command: [program: string, ...args: string[]];
  cwd: string;
  env?: NodeJS.ProcessEnv;
  /** The exit status that means success. By default 0. */
  status?: number;
}

export interface Timed {
  /** From the start of the process to its end, by the wall clock. */
  seconds: number;
  stdout: string;
}

/** Runs a program to its end. A failed run is never a measurement, so it throws. */
export function timed({ command, cwd, env, status = 0 }: Invocation): Timed {
  const [program, ...args] = command;
  const start = performance.now();
  const result = spawnSync(program, args, { cwd, env, encoding: "utf8", maxBuffer: 1 << 28 });
  const seconds = (performance.now() - start) / 1000;
  if (result.error) throw result.error;
  if (result.status === status) return { seconds, stdout: result.stdout };
  const ending = result.status ?? result.signal ?? "no status";
  throw new Error(`${command.join(" ")} ended with ${ending}:\n${result.stdout}${result.stderr}`);
}

/** Also finds the peak resident memory, with GNU time. */
export function timedWithMemory(invocation: Invocation): Timed & { mebibytes: number } {
  const file = join(invocation.cwd, "peak-memory");
  const measured = timed({
    ...invocation,
    command: ["time", "--quiet", "--format=%M", `--output=${file}`, ...invocation.command],
  });
  return { ...measured, mebibytes: Number(readFileSync(file, "utf8")) / 1024 };
}

/** Each side's best time. They take turns, and other work on the machine can only add to a time. */
export function race(turns: number, ours: Invocation, peer: Invocation): [number, number] {
  let best: [number, number] = [Infinity, Infinity];
  for (let turn = 0; turn < turns; turn++) {
    best = [Math.min(best[0], timed(ours).seconds), Math.min(best[1], timed(peer).seconds)];
  }
  return best;
}
