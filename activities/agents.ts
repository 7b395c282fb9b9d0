import { Context } from "@temporalio/activity";
import type { VerifiedDataset } from "../core/dataset/loading/dataset.ts";
import type { KeptDatasets } from "../core/dataset/loading/kept.ts";
import { withKit } from "../core/pipeline/kits/unpack.ts";
import { loadedOutfit, type Outfit } from "../core/running/runs/outfit.ts";
import type { Runner } from "../core/running/runs/runner.ts";
import type { Workspace } from "../core/base/workspace/workspace.ts";
import type { RunOrder, ShareOutcome } from "../schemas/pipeline.ts";
import type { Hash } from "../schemas/primitives.ts";

const KITS_KEPT = 4;

export interface AgentActivities {
  runBatch: (order: RunOrder, batch: Hash) => Promise<boolean>;
  /** A batch for any worker of the workspace, which reads the kit in place of a work tree. */
  runShare: (order: RunOrder, batch: Hash, kit: Hash) => Promise<ShareOutcome>;
}

interface Prepared {
  dataset: VerifiedDataset;
  outfit?: Outfit;
}

export function agentActivities(
  home: Workspace,
  datasets: KeptDatasets,
  runner: () => Promise<Runner>,
): AgentActivities {
  const opened = new Map<string, Promise<Prepared>>();

  /** A job's many batches share one reading of the kit. */
  function prepare(order: RunOrder, kit: Hash): Promise<Prepared> {
    const key = `${order.job} ${order.snapshot} ${kit}`;
    const opening =
      opened.get(key) ??
      withKit(home, kit, async (workspace) => {
        const dataset = await datasets.openApproved(order, workspace);
        return { dataset, outfit: await loadedOutfit(workspace, order, dataset.plan) };
      });
    opened.set(key, opening);
    for (const old of [...opened.keys()].slice(0, -KITS_KEPT)) opened.delete(old);
    return opening;
  }

  async function run(
    { dataset, outfit }: Prepared,
    order: RunOrder,
    batch: Hash,
  ): Promise<boolean> {
    const { cancellationSignal: signal } = Context.current();
    const isComplete = await (await runner()).runBatch(dataset, order, batch, signal, outfit);
    // A worker that is leaving hands the rest of the batch to the next.
    if (!isComplete) signal.throwIfAborted();
    return isComplete;
  }

  return {
    runBatch: async (order, batch) =>
      run({ dataset: await datasets.openApproved(order) }, order, batch),

    async runShare(order, batch, kit) {
      if (await run(await prepare(order, kit), order, batch)) return "filled";
      const { count } = await (await home.store()).cancellations(order.dataset);
      return count === order.cancellations ? "unfilled" : "cancelled";
    },
  };
}
