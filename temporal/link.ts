import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "@temporalio/client";
import { openLog, tryLock, type Lock } from "../core/base/system.ts";
import { readSettings, type Workspace } from "../core/base/workspace.ts";
import type { Duties, RunningWorker } from "../worker.ts";
import { connectTemporal } from "./connect.ts";
import { endOvertaken } from "./overtaken.ts";
import type { Retries } from "./retries.ts";
import { workerLockFile } from "./server/files.ts";
import { watchDisk } from "./server/full-disk.ts";

export interface Listener {
  /** What a person should hear of once, such as an installation. */
  onNotice?: (text: string) => void;
  /** One line that the next replaces. */
  onProgress?: (text: string) => void;
  /** Called while runs are made, with a way to cancel them. Returns how to stop listening. */
  onInterrupt?: (cancel: () => Promise<void>) => () => void;
  /** Called when a standing link's worker is up. */
  onStanding?: () => void;
}

/** A connection to Temporal, and a worker whenever no other process has one for the workspace. */
export interface Link {
  client: Client;
  retries: Retries;
  /** Becomes the workspace's worker if it has none. False while another process is. */
  tryToWork(): Promise<boolean>;
  /** Waits for `reply`, and takes over if the process that does the work ends first. */
  seeThrough<Value>(reply: Promise<Value>, options?: { isQuiet: boolean }): Promise<Value>;
  /** Works beside any other standing worker until `signal` fires. Commands then start none. */
  stand(signal: AbortSignal, onReady: () => void): Promise<void>;
  /** Resolves if the server answers on the connection that the worker polls over. */
  ping(): Promise<void>;
  close(): Promise<void>;
}

const TAKEOVER_MILLISECONDS = 100;
const ignore = (): void => undefined;

export async function openLink(
  workspace: Workspace,
  listener: Listener,
  duties: Duties = {},
): Promise<Link> {
  const { onNotice = ignore, onProgress = ignore } = listener;
  const { stateFolder } = workspace;
  const settings = (await readSettings(workspace)).temporal;
  const [session, { startWorker }] = await Promise.all([
    connectTemporal({ stateFolder, settings, log: openLog(stateFolder), onNotice }),
    import("../worker.ts"),
  ]);
  const lockFile = workerLockFile(stateFolder);
  let lock: Lock | undefined;
  let isStanding = false;
  let starting: Promise<RunningWorker> | undefined;

  async function startWorking(): Promise<RunningWorker> {
    if (session.isLocal) await endOvertaken(workspace, session.client);
    return startWorker(workspace, session, onProgress, duties);
  }

  function workerIfFree(): Promise<RunningWorker> | undefined {
    // A standing worker shares the lock, and must not shut itself out by taking all of it.
    if (!isStanding) lock ??= tryLock(lockFile);
    return lock && (starting ??= startWorking());
  }

  async function workUntil(signal: AbortSignal, isQuiet = false): Promise<never> {
    for (;;) {
      const worker = await workerIfFree();
      await worker?.ended;
      await sleep(TAKEOVER_MILLISECONDS, undefined, { signal });
      if (!isQuiet) onProgress("Waiting for the workspace's worker");
    }
  }

  return {
    client: session.client,
    retries: session.retries,
    tryToWork: async () => (await workerIfFree()) !== undefined,
    async seeThrough(reply, options) {
      const replied = new AbortController();
      const disks = session.isLocal ? [watchDisk(stateFolder, replied.signal)] : [];
      try {
        return await Promise.race([reply, workUntil(replied.signal, options?.isQuiet), ...disks]);
      } finally {
        replied.abort();
      }
    },
    async stand(signal, onReady) {
      isStanding = true;
      const servesTree = duties.queues?.includes("tree") ?? true;
      while (servesTree && !(lock ??= tryLock(lockFile, "shared"))) {
        if (signal.aborted) return;
        await sleep(TAKEOVER_MILLISECONDS);
      }
      const worker = await (starting ??= startWorking());
      onReady();
      const stop = (): void => void worker.stop();
      if (signal.aborted) stop();
      signal.addEventListener("abort", stop);
      await worker.ended;
    },
    async ping() {
      await (await session.workerConnection()).workflowService.getSystemInfo({});
    },
    async close() {
      await starting?.then((worker) => worker.stop(), ignore);
      lock?.release();
      await session.close();
    },
  };
}
