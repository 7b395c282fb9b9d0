// `run` on three workers, of which some are killed and replaced. bench/ has it at full size.
import { execFile } from "node:child_process";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { Client, Connection } from "@temporalio/client";
import { allCases } from "../../core/dataset/loading/dataset.ts";
import { openDataset } from "../../core/grading/loading/load.ts";
import { openPostgresStore } from "../../core/base/store/postgres/postgres-store.ts";
import { sum } from "../../core/base/system/collections.ts";
import { packageFile } from "../../core/base/system/package-files.ts";
import { openWorkspace } from "../../core/base/workspace/workspace.ts";
import type { Cluster } from "./cluster.ts";

export const WORKERS = 3;
export const SLOTS = 5;

export interface Ordeal {
  root: string;
  env?: NodeJS.ProcessEnv;
  /** Its plan is approved. */
  dataset: string;
  variants: string[];
  rounds: number;
  /** The numbers of counted runs at which a worker is killed. */
  killAt: number[];
}

export async function undergo(cluster: Cluster, ordeal: Ordeal) {
  const { root, env, dataset, variants, rounds, killAt } = ordeal;
  await writeFile(join(root, "groundseal.yaml"), "workers: standing\n");
  await mkdir(join(root, "variants"), { recursive: true });
  for (const name of variants) {
    const variant = { family: name, command: ["sh", "-c", "sleep 1; echo yes", name] };
    await writeFile(join(root, "variants", `${name}.yaml`), JSON.stringify(variant));
  }
  const workspace = await openWorkspace(root);
  const store = await openPostgresStore(cluster.env.GROUNDSEAL_STORE_URL, workspace.id);
  const startWorker = () => cluster.startWorker(workspace.id, ["--slots", String(SLOTS)]);
  try {
    const workers = await Promise.all(Array.from({ length: WORKERS }, startWorker));
    let isOver = false;
    let kills = 0;
    async function killAndReplace() {
      for (const count of killAt) {
        while (!isOver && (await store.countOutcomes(dataset)).counted < count) await sleep(500);
        if (isOver) return;
        workers.shift()?.child.kill("SIGKILL");
        kills++;
        workers.push(await startWorker());
      }
    }

    const command = ["run", dataset, "--provisional", "--rounds", String(rounds)];
    const began = performance.now();
    const [seconds] = await Promise.all([
      promisify(execFile)(process.execPath, [packageFile("dist", "cli.js"), ...command], {
        cwd: root,
        env: { ...env, ...cluster.env },
      })
        .then(() => (performance.now() - began) / 1000)
        .finally(() => (isOver = true)),
      killAndReplace(),
    ]);

    const runs = await store.runsOf(dataset, allCases(await openDataset(workspace, dataset)));
    const counted = runs.filter((run) => run.counted);
    const slots = new Set(counted.map((it) => `${it.variantHash} ${it.round} ${it.caseId}`));
    const faults = runs.filter(({ outcome }) => outcome === "harness-fault").length;
    return {
      seconds,
      kills,
      filled: slots.size,
      countedTwice: counted.length - slots.size,
      answered: counted.filter(({ outcome }) => outcome === "answered").length,
      faults,
      latecomers: runs.length - counted.length - faults,
      recordedSeconds: sum(counted.map((run) => run.seconds ?? 0)),
      longestHistory: await longestHistory(cluster),
    };
  } finally {
    await store.close();
  }
}

async function longestHistory({ env }: Cluster) {
  const connection = await Connection.connect({ address: env.TEMPORAL_ADDRESS });
  try {
    const { workflow } = new Client({ connection });
    let longest = 0;
    // The list lags behind, so each is asked for its own length.
    for await (const { workflowId, runId } of workflow.list()) {
      const { historyLength } = await workflow.getHandle(workflowId, runId).describe();
      longest = Math.max(longest, historyLength);
    }
    return longest;
  } finally {
    await connection.close();
  }
}
