// A Temporal server, PostgreSQL, and worker processes that have only an empty folder.
import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openLog } from "../../core/base/system/log.ts";
import { packageFile } from "../../core/base/system/package-files.ts";
import { leaseServer } from "../../temporal/server/lease.ts";
import { startPostgres } from "../support/postgres.ts";

export interface WorkerProcess {
  child: ChildProcess;
  folder: string;
  /** Its exit status, or the signal that ended it. */
  ended: Promise<number | string>;
}

export type Cluster = Awaited<ReturnType<typeof startCluster>>;

export async function startCluster(postgresSettings: Record<string, string> = {}) {
  const folder = await mkdtemp(join(tmpdir(), "groundseal-cluster-"));
  const stateFolder = join(folder, "temporal");
  const [postgres, temporal] = await Promise.all([
    startPostgres({ settings: postgresSettings }),
    leaseServer({ stateFolder, settings: {}, log: openLog(stateFolder), onNotice: console.error }),
  ]);
  const env = {
    GROUNDSEAL_STORE_URL: postgres.url,
    TEMPORAL_ADDRESS: `127.0.0.1:${temporal.port}`,
  };
  const workers: WorkerProcess[] = [];
  let releasing: Promise<void> | undefined;
  const stopTemporal = () => (releasing ??= temporal.release());

  /** Resolves once it polls. */
  async function startWorker(id: string, args: string[] = [], own: NodeJS.ProcessEnv = {}) {
    const cwd = await mkdtemp(join(folder, "worker-"));
    const command = [packageFile("dist", "cli.js"), "worker", "--workspace", id, ...args];
    const child = spawn(process.execPath, command, {
      cwd,
      env: { ...process.env, ...env, ...own },
      stdio: ["ignore", "ignore", "pipe"],
    });
    const ended = once(child, "close").then(([status, signal]) => signal ?? status);
    const worker: WorkerProcess = { child, folder: cwd, ended };
    workers.push(worker);
    let said = "";
    await new Promise<void>((resolve, reject) => {
      child.stderr.on("data", (text) => (said += text).includes("Working on") && resolve());
      void ended.then((how) => reject(new Error(`The worker ended with ${how}: ${said}`)));
    });
    return { ...worker, said };
  }

  async function killWorkers() {
    for (const { child } of workers) child.kill("SIGKILL");
    await Promise.all(workers.splice(0).map(({ ended }) => ended));
  }

  return {
    /** What a command needs to join it. */
    env,
    postgres,
    startWorker,
    killWorkers,
    stopTemporal,
    async cleanup() {
      await killWorkers();
      await Promise.all([stopTemporal(), postgres.cleanup()]);
      await rm(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
