import { once } from "node:events";
import { statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import type { Hash } from "../../../schemas/primitives.ts";
import { packageFile } from "../../base/system.ts";
import { hashFile } from "./hash-file.ts";

const MAX_THREADS = 4;
/** Less is hashed before another thread could start. */
const BYTES_WORTH_THREADS = 64 << 20;
const TURN_MILLISECONDS = 10;

/** Files to hash, which each thread takes one at a time. */
export interface HashQueue {
  files: readonly string[];
  /** One number in shared memory: the place of the next file. */
  next: Int32Array;
}

type Hashed = [file: string, hash: Hash][];

/** The hash of each file, on several cores if there is much to read. */
export async function hashFiles(files: readonly string[]): Promise<Map<string, Hash>> {
  const queue = { files, next: new Int32Array(new SharedArrayBuffer(4)) };
  const threads = isMuch(files) ? Math.min(MAX_THREADS, availableParallelism(), files.length) : 1;
  const others = Array.from({ length: threads - 1 }, () => drainInThread(queue));
  // After a failure, the other threads find the queue empty and end.
  const parts = await Promise.all([...others, drain(queue)]).finally(() =>
    Atomics.store(queue.next, 0, files.length),
  );
  return new Map(parts.flat());
}

export async function drain({ files, next }: HashQueue): Promise<Hashed> {
  const hashed: Hashed = [];
  let turnEnd = 0;
  for (;;) {
    // Short files never wait, so without this no heartbeat or signature check would get a turn.
    if (performance.now() > turnEnd) {
      await setImmediate();
      turnEnd = performance.now() + TURN_MILLISECONDS;
    }
    const file = files[Atomics.add(next, 0, 1)];
    if (file === undefined) return hashed;
    hashed.push([file, await hashFile(file)]);
  }
}

async function drainInThread(workerData: HashQueue): Promise<Hashed> {
  const { Worker } = await import("node:worker_threads");
  const thread = new Worker(packageFile("dist", "hash-thread.js"), { workerData, execArgv: [] });
  const [hashed] = (await once(thread, "message")) as [Hashed];
  return hashed;
}

/** Whether there is enough besides the largest file, which cannot be shared out. */
function isMuch(files: readonly string[]): boolean {
  let [total, largest] = [0, 0];
  return files.some((file) => {
    const { size } = statSync(file);
    [total, largest] = [total + size, Math.max(largest, size)];
    return total - largest >= BYTES_WORTH_THREADS;
  });
}
