import { constants, openSync } from "node:fs";
import { join } from "node:path";
import { runProgram } from "../system/program.ts";
import { withTemporaryFolder } from "./run-folder.ts";

export interface Pipe {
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
export async function takePipe(): Promise<Pipe> {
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
