import { closeSync, constants, openSync, writeFileSync } from "node:fs";
import { Socket } from "node:net";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { readBounded, readTail } from "../system/streams.ts";
import { runProgram } from "../system/program.ts";
import type { Mount } from "./mounts.ts";
import { fillRunFolder, withTemporaryFolder, type CodeFile } from "./run-folder.ts";
import type { Exit, Launched, Launcher, Route } from "./launcher.ts";

export interface Job {
  command: readonly string[];
  files: readonly CodeFile[];
  mounts: readonly Mount[];
  env: Record<string, string>;
  input: string;
  maxOutputBytes: number;
  signal: AbortSignal;
}

export interface Execution {
  exit: Exit;
  /** Absent if there was too much. */
  output: string | undefined;
  log: string;
}

export const CHECK_SECONDS = 120;
const LOG_BYTES = 16_384;
/** Without a sandbox, a process that left the group can hold the pipes open for ever. */
const DRAIN_MS = 2000;

/** Runs a command in a clean copy of its files, and leaves nothing behind. */
export function execute(route: Route, job: Job): Promise<Execution> {
  return withTemporaryFolder(async (temporary) => {
    const folder = fillRunFolder(join(temporary, "run"), job.files, job.mounts);
    const inputFile = join(temporary, "input");
    writeFileSync(inputFile, job.input);
    const pipes = process.platform === "linux" ? [await takePipe(), await takePipe()] : [];
    const [out, log] = pipes;
    const stdio = [openSync(inputFile, "r"), out?.writer ?? "pipe", log?.writer ?? "pipe"] as const;
    let launched: Launched;
    try {
      launched = route.launch({ command: job.command, env: job.env, folder, stdio });
    } catch (error) {
      for (const { reader } of pipes) closeSync(reader);
      throw error;
    } finally {
      for (const descriptor of stdio) if (descriptor !== "pipe") closeSync(descriptor);
    }
    const { stdout, stderr } = launched.child;
    return supervise(launched, stdout ?? streamOf(out), stderr ?? streamOf(log), job);
  });
}

/** Runs a check: a command with no task and no gateway. */
export async function executeAlone(
  launcher: Launcher,
  job: Pick<Job, "command" | "files" | "mounts" | "env">,
): Promise<Execution> {
  const route = await launcher({ url: "", accept: (connection) => connection.destroy() });
  try {
    const signal = AbortSignal.timeout(CHECK_SECONDS * 1000);
    return await execute(route, { ...job, input: "", maxOutputBytes: 16 << 20, signal });
  } finally {
    route.release();
  }
}

function streamOf(pipe: Pipe | undefined): Readable {
  return new Socket({ fd: pipe?.reader, readable: true, writable: false });
}

async function supervise(
  { child, exit }: Launched,
  stdout: Readable,
  stderr: Readable,
  { signal, maxOutputBytes }: Job,
): Promise<Execution> {
  const kill = (): void => void child.kill("SIGKILL");
  const reading = Promise.all([
    readBounded(stdout, maxOutputBytes).finally(() => stdout.closed || kill()),
    readTail(stderr, LOG_BYTES),
  ]);
  const abandonPipes = (): void => [stdout, stderr].forEach((stream) => stream.destroy());
  let draining: NodeJS.Timeout | undefined;
  signal.addEventListener("abort", kill);
  if (signal.aborted) kill();
  try {
    const ended = await exit;
    // What is in the pipes is read first, even if this process was too busy until now.
    draining = setTimeout(() => setImmediate(abandonPipes), DRAIN_MS);
    const [output, log] = await reading;
    return { exit: ended, output: output?.toString(), log: log.toString() };
  } finally {
    signal.removeEventListener("abort", kill);
    clearTimeout(draining);
    abandonPipes();
  }
}

interface Pipe {
  reader: number;
  writer: number;
}

const BATCH = 32;
const spare: Pipe[] = [];
let making: Promise<void> | undefined;

/**
 * What Node calls a pipe is a socket, and on Linux `echo > /dev/stderr` fails on a socket. Node
 * cannot make a real pipe, so `mkfifo` does, many at a time.
 */
async function takePipe(): Promise<Pipe> {
  for (;;) {
    const pipe = spare.pop();
    if (pipe) return pipe;
    await (making ??= makePipes().finally(() => (making = undefined)));
  }
}

function makePipes(): Promise<void> {
  return withTemporaryFolder(async (folder) => {
    const paths = Array.from({ length: BATCH }, (_, index) => join(folder, String(index)));
    const { ok, stderr } = await runProgram("mkfifo", paths);
    if (!ok) throw new Error(stderr.trim());
    for (const path of paths) {
      const reader = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
      spare.push({ reader, writer: openSync(path, constants.O_WRONLY) });
    }
  });
}
