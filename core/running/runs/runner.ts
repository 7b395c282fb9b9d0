import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import pLimit from "p-limit";
import type { RunOrder } from "../../../schemas/pipeline.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import type { VariantDefaults } from "../agents/source.ts";
import { allCases, type VerifiedDataset } from "../../dataset/loading/dataset.ts";
import { watchEvidence } from "../../environments/fingerprints/watch.ts";
import { groupBy } from "../../base/system/collections.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { readBatch } from "./batches.ts";
import { fillSlot, type SlotWork, type Worksite } from "./fill-slot.ts";
import { openHarness, type TaskTools } from "./harness.ts";
import type { Intake } from "./intake.ts";
import { Job, type Entrant } from "./job.ts";
import { outfitOf, type Outfit } from "./outfit.ts";
import { keepAbandonedRuns } from "./settle.ts";

const LEASE_MILLISECONDS = 5000;
const UPKEEP_MILLISECONDS = 500;
const JOBS_KEPT = 32;

/** One worker's runs. All of its batches share one limit, so none waits for another to end. */
export interface Runner {
  /**
   * True once every slot of the batch is filled. When `signal` fires, the runs that are under way
   * are finished, since they are paid for, and no more are started. Without an `outfit`, variants
   * and settings are read from the work tree.
   */
  runBatch(
    dataset: VerifiedDataset,
    order: RunOrder,
    batch: Hash,
    signal: AbortSignal,
    outfit?: Outfit,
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
  const site: Worksite = {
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
    for (const settle of site.owed) await settle().then(() => site.owed.delete(settle));
    await keepAbandonedRuns(store, lease.worker);
    for (const job of new Set([...atWork].map(({ job }) => job)))
      await job.checkCancellation(store);
  }
  const timer = setInterval(() => {
    upkeep().catch((error: unknown) => atWork.forEach(({ job }) => job.fail(error)));
  }, UPKEEP_MILLISECONDS);

  function jobOf(order: RunOrder, outfit: Outfit): Job {
    const job = jobs.get(order.job) ?? new Job(order, outfit);
    jobs.set(order.job, job);
    for (const old of [...jobs.keys()].slice(0, -JOBS_KEPT)) jobs.delete(old);
    setMaxListeners(0, job.cancelled);
    return job;
  }

  return {
    async runBatch(dataset, order, batch, signal, given) {
      const outfit = given ?? (await outfitOf(workspace));
      const concurrency = ownConcurrency ?? outfit.settings.concurrency;
      site.limit.concurrency = concurrency;
      const job = jobOf(order, outfit);
      if (await job.checkCancellation(store)) return false;
      const halted = AbortSignal.any([signal, job.halted]);
      setMaxListeners(0, halted);
      const slots = await readBatch(store, batch);
      const entrants = await entrantsOf(job, order, slots, dataset.plan);
      const cases = new Map(allCases(dataset).map((placed) => [placed.caseId, placed]));
      const works = slots.map((slot): SlotWork => {
        const [placed, entrant] = [cases.get(slot.caseId), entrants.get(slot.variantHash)];
        if (!placed || !entrant) throw new Error(`The batch ${batch} does not fit its order.`);
        return { ...entrant, slot, placed, dataset, job, halted };
      });

      const entry = { job };
      atWork.add(entry);
      intake?.take(works.length, concurrency);
      const filled = await Promise.all(
        works.map((work) => fillSlot(site, work).finally(() => intake?.finishSlot())),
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

async function entrantsOf(
  job: Job,
  { variants }: RunOrder,
  slots: readonly { variantHash: Hash }[],
  defaults: VariantDefaults,
): Promise<Map<Hash, Entrant>> {
  const wanted = groupBy(slots, ({ variantHash }) => variantHash);
  const admitted = variants
    .filter(({ hash }) => wanted.has(hash))
    .map(async (variant) => [variant.hash, await job.entrant(variant, defaults)] as const);
  return new Map(await Promise.all(admitted));
}
