import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import pLimit from "p-limit";
import type { RunOrder } from "../../../schemas/pipeline.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import { casesById, type VerifiedDataset } from "../../dataset/cases.ts";
import { watchEvidence } from "../../environments/fingerprints.ts";
import type { Workspace } from "../../base/workspace.ts";
import { readBatch } from "./batches.ts";
import { fillSlot, keepAbandonedRuns, type RunnerState, type SlotWork } from "./fill-slot.ts";
import { openHarness, type TaskTools } from "./harness.ts";
import type { Intake } from "./intake.ts";
import { Job } from "./job.ts";
import { lazySetup, type OrderSetup } from "./variants.ts";

const LEASE_MILLISECONDS = 5000;
const UPKEEP_MILLISECONDS = 500;
const JOBS_KEPT = 32;

/** One worker's runs. All of its batches share one limit, so none waits for another to end. */
export interface Runner {
  /**
   * True once every slot of the batch is filled. When `signal` fires, the runs that are under way
   * are finished, since they are paid for, and no more are started. Without a `setup`, variants
   * and settings are read from the work tree.
   */
  runBatch(
    dataset: VerifiedDataset,
    order: RunOrder,
    batch: Hash,
    signal: AbortSignal,
    setup?: OrderSetup,
  ): Promise<boolean>;
  close(): Promise<void>;
}

export interface RunnerOptions {
  taskTools: TaskTools;
  /** In place of the `concurrency` setting. */
  slots?: number;
  /** Is told how many slots are in hand. */
  intake?: Intake;
}

export async function openRunner(
  workspace: Workspace,
  { slots: ownConcurrency, intake, taskTools }: RunnerOptions,
): Promise<Runner> {
  const [store, harness] = await Promise.all([
    workspace.store(),
    openHarness(workspace, taskTools),
  ]);
  const lease = { worker: randomUUID(), milliseconds: LEASE_MILLISECONDS };
  const state: RunnerState = {
    store,
    harness,
    lease,
    limit: pLimit(1),
    watch: watchEvidence(workspace),
    owed: new Set(),
  };
  const jobs = new Map<string, Job>();
  const atWork = new Set<{ job: Job }>();

  async function upkeep(): Promise<void> {
    if (atWork.size === 0) return;
    await store.renewClaims(lease);
    for (const settle of state.owed) await settle().then(() => state.owed.delete(settle));
    await keepAbandonedRuns(store, lease.worker);
    for (const job of new Set([...atWork].map(({ job }) => job)))
      await job.checkCancellation(store);
  }
  const timer = setInterval(() => {
    upkeep().catch((error: unknown) => atWork.forEach(({ job }) => job.fail(error)));
  }, UPKEEP_MILLISECONDS);

  function jobOf(order: RunOrder, setup: OrderSetup): Job {
    const job = jobs.get(order.job) ?? new Job(order, setup);
    jobs.set(order.job, job);
    for (const old of [...jobs.keys()].slice(0, -JOBS_KEPT)) jobs.delete(old);
    setMaxListeners(0, job.cancelled);
    return job;
  }

  return {
    async runBatch(dataset, order, batch, signal, given) {
      const setup = given ?? (await lazySetup(workspace));
      const concurrency = ownConcurrency ?? setup.settings.concurrency;
      state.limit.concurrency = concurrency;
      const job = jobOf(order, setup);
      if (await job.checkCancellation(store)) return false;
      const halted = AbortSignal.any([signal, job.halted]);
      setMaxListeners(0, halted);
      const slots = await readBatch(store, batch);
      const cases = casesById(dataset);
      const variants = new Map(order.variants.map((variant) => [variant.hash, variant]));
      const works = await Promise.all(
        slots.map(async (slot): Promise<SlotWork> => {
          const [placed, variant] = [cases.get(slot.caseId), variants.get(slot.variantHash)];
          if (!placed || !variant) throw new Error(`The batch ${batch} does not fit its order.`);
          const ready = await job.readyAgent(variant, dataset.plan);
          return { ...ready, slot, placed, dataset, job, halted };
        }),
      );

      const entry = { job };
      atWork.add(entry);
      intake?.take(works.length, concurrency);
      const filled = await Promise.all(
        works.map((work) => fillSlot(state, work).finally(() => intake?.finishSlot())),
      );
      atWork.delete(entry);
      job.throwIfFailed();
      return filled.every(Boolean);
    },
    async close() {
      clearInterval(timer);
      await harness.close();
    },
  };
}
