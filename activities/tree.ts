import { Context } from "@temporalio/activity";
import {
  acceptStatement,
  fileAudit,
  gatherFacts,
  isDraftValid,
  packDatasetKit,
  packJudgeKit,
  pendingWorkOf,
  pushPin,
  type CheckpointKind,
} from "../core/pipeline/certifying.ts";
import { environmentNamed } from "../core/dataset/cases.ts";
import type { KeptDatasets } from "../core/grading/datasets.ts";
import { keepSnapshot, takeSnapshot } from "../core/dataset/integrity.ts";
import { planBatches, shrinkingBatches } from "../core/running/runs.ts";
import { getJson, putJson } from "../core/base/store.ts";
import { withDatasetLock, type Workspace } from "../core/base/workspace.ts";
import { SignedText } from "../schemas/pipeline.ts";
import type {
  EnvironmentRef,
  KitOrder,
  Reply,
  RunOrder,
  SharedQueues,
  Signature,
  SnapshotRef,
  PendingWork,
} from "../schemas/pipeline.ts";
import type { Hash } from "../schemas/primitives.ts";
import { progressOf } from "./heartbeat.ts";

/** What needs the checkout. Like every activity, each is safe to run twice. */
export interface TreeActivities {
  findPendingWork: (ref: SnapshotRef) => Promise<PendingWork>;
  recordStatement: (dataset: string, kind: CheckpointKind, signature: Signature) => Promise<void>;
  validateDraft: (ref: EnvironmentRef) => Promise<boolean>;
  draftCases: (ref: EnvironmentRef) => Promise<void>;
  /** Keeps the work tree as it is now. */
  takeSnapshot: (dataset: string) => Promise<Hash>;
  planRuns: (order: RunOrder) => Promise<Hash[]>;
  packKit: (order: KitOrder) => Promise<Hash>;
  fileAudit: (ref: EnvironmentRef, audit: Hash) => Promise<void>;
  /** Goes on until it is cancelled, and fails once no worker serves the queue. */
  watchQueue: (queue: keyof SharedQueues) => Promise<never>;
  push: (ref: SnapshotRef) => Promise<Pick<Reply, "publication">>;
}

/** The other workers of the workspace, as this one knows them. */
export interface OtherWorkers {
  /** Only with a shared store. */
  queues: SharedQueues | undefined;
  watch: (queue: keyof SharedQueues, signal: AbortSignal) => Promise<never>;
}

export function treeActivities(
  workspace: Workspace,
  datasets: KeptDatasets,
  { queues, watch }: OtherWorkers,
  show: (text: string) => void,
): TreeActivities {
  return {
    findPendingWork: async (ref) => ({
      ...pendingWorkOf(await gatherFacts(workspace, await datasets.open(ref))),
      queues,
    }),

    async recordStatement(dataset, kind, { statement, destination }) {
      const signed = await getJson(await workspace.store(), statement, SignedText);
      await acceptStatement(workspace, { dataset, kind, signed, destination });
    },

    async validateDraft(ref) {
      const dataset = await datasets.openApproved(ref);
      return isDraftValid(workspace, dataset, environmentNamed(dataset, ref.environment));
    },

    async draftCases(ref) {
      const { draftEnvironment } = await import("./model-work.ts");
      await draftEnvironment(workspace, await datasets.openApproved(ref), ref.environment, {
        signal: Context.current().cancellationSignal,
        onProgress: progressOf(`Drafting ${ref.environment}`, show),
      });
    },

    takeSnapshot: (dataset) =>
      withDatasetLock(workspace, dataset, async () => {
        const snapshot = await takeSnapshot(workspace, dataset);
        await keepSnapshot(await workspace.store(), snapshot);
        return snapshot.hash;
      }),

    async planRuns(order) {
      const dataset = await datasets.openApproved(order);
      return planBatches(workspace, dataset, order, queues && shrinkingBatches);
    },

    packKit: async (order) =>
      "judge" in order
        ? packJudgeKit(workspace, order.judge)
        : packDatasetKit(workspace, await datasets.openApproved(order), order),

    fileAudit: async (ref, audit) =>
      fileAudit(workspace, await datasets.open(ref), ref.environment, audit),

    watchQueue: (queue) => watch(queue, Context.current().cancellationSignal),

    async push(ref) {
      const publication = await pushPin(workspace, await datasets.open(ref));
      return publication
        ? { publication: await putJson(await workspace.store(), publication) }
        : {};
    },
  };
}
