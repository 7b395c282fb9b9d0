import { Context } from "@temporalio/activity";
import type { VerifiedDataset } from "../core/dataset/cases.ts";
import type { KeptDatasets } from "../core/grading/datasets.ts";
import { withKit } from "../core/pipeline/certifying.ts";
import { loadedSetup, type OrderSetup, type Runner } from "../core/running/runs.ts";
import type { Workspace } from "../core/base/workspace.ts";
import type { RunOrder, BatchOutcome } from "../schemas/pipeline.ts";
import type { Hash } from "../schemas/primitives.ts";

const KITS_KEPT = 4;

export interface AgentActivities {
  /** With a kit, it reads that in place of the work tree. */
  runBatch: (order: RunOrder, batch: Hash, kit?: Hash) => Promise<BatchOutcome>;
}

interface Prepared {
  dataset: VerifiedDataset;
  setup?: OrderSetup;
}

export function agentActivities(
  home: Workspace,
  datasets: KeptDatasets,
  runner: () => Promise<Runner>,
): AgentActivities {
  const opened = new Map<string, Promise<Prepared>>();

  /** A job's many batches share one reading of the kit. */
  async function prepare(order: RunOrder, kit: Hash | undefined): Promise<Prepared> {
    if (!kit) return { dataset: await datasets.openApproved(order) };
    const key = `${order.job} ${order.snapshot} ${kit}`;
    const opening =
      opened.get(key) ??
      withKit(home, kit, async (workspace) => {
        const dataset = await datasets.openApproved(order, workspace);
        return { dataset, setup: await loadedSetup(workspace, order, dataset.plan) };
      });
    opened.set(key, opening);
    for (const old of [...opened.keys()].slice(0, -KITS_KEPT)) opened.delete(old);
    return opening;
  }

  return {
    async runBatch(order, batch, kit) {
      const { dataset, setup } = await prepare(order, kit);
      const { cancellationSignal: signal } = Context.current();
      if (await (await runner()).runBatch(dataset, order, batch, signal, setup)) return "filled";
      // A worker that is leaving hands the rest of the batch to the next.
      signal.throwIfAborted();
      const { count } = await (await home.store()).cancellations(order.dataset);
      return count === order.cancellations ? "unfilled" : "cancelled";
    },
  };
}
