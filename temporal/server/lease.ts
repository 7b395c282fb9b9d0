import { rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../core/base/errors.ts";
import { tryLock, waitForLock, type Lock } from "../../core/base/system.ts";
import type { ServerRecord } from "../../schemas/temporal.ts";
import type { TemporalOptions } from "../session.ts";
import { ensureServer } from "./ensure.ts";
import { serverFiles, type ServerFiles } from "./files.ts";
import { untilReaped } from "./launch.ts";
import { onExit } from "./on-exit.ts";
import { blockUntil, isServer, killServers } from "./processes.ts";

export interface Lease {
  port: number;
  release: () => Promise<void>;
}

const WATCH_MILLISECONDS = 250;
const RETRY_MILLISECONDS = 5000;
const LEAVE_MILLISECONDS = 10_000;

/** Keeps the workspace's server running until every lease on it, in any process, has ended. */
export async function leaseServer(options: TemporalOptions): Promise<Lease> {
  const files = serverFiles(options.stateFolder);
  const membership = await waitForLock(files.usersLock, "shared");
  const cancelOnExit = onExit(() => void leave(files, membership));
  const released = new AbortController();
  let watching: Promise<void> | undefined;

  async function release(): Promise<void> {
    if (released.signal.aborted) return;
    released.abort();
    await watching;
    try {
      await untilReaped(leave(files, membership));
    } finally {
      cancelOnExit();
    }
  }

  try {
    const server = await ensureServer(files, options);
    options.log.info({ serverPid: server.pid, port: server.port }, "Using the local Temporal");
    watching = keepAlive(server, files, options, released.signal);
    return { port: server.port, release };
  } catch (error) {
    await release();
    throw error;
  }
}

async function keepAlive(
  { pid, port }: ServerRecord,
  files: ServerFiles,
  options: TemporalOptions,
  signal: AbortSignal,
): Promise<void> {
  let pause = WATCH_MILLISECONDS;
  while (await sleep(pause, true, { signal, ref: false }).catch(() => false)) {
    if (isServer(pid, files.database)) continue;
    options.onNotice("The local Temporal server has stopped. Starting it again.");
    try {
      ({ pid } = await ensureServer(files, options, port));
      pause = WATCH_MILLISECONDS;
    } catch (error) {
      options.onNotice(messageOf(error));
      pause = RETRY_MILLISECONDS;
    }
  }
}

/** The last one out stops the server. Users leave in turn, or each might count on the other. */
function leave(files: ServerFiles, membership: Lock): number[] {
  let turn: Lock | undefined;
  blockUntil(() => (turn = tryLock(files.leaveLock)) !== undefined, LEAVE_MILLISECONDS);
  membership.release();
  const alone = tryLock(files.usersLock);
  try {
    if (!alone) return [];
    rmSync(files.record, { force: true });
    return killServers(files.database);
  } finally {
    alone?.release();
    turn?.release();
  }
}
