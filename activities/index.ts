import { Context } from "@temporalio/activity";
import { auditEnvironment } from "../core/audit/audit-environment.ts";
import { acceptStatement } from "../core/checkpoints/accept.ts";
import type { CheckpointKind } from "../core/checkpoints/claims.ts";
import { pushPin } from "../core/checkpoints/push.ts";
import { environmentNamed } from "../core/dataset/dataset.ts";
import { keptDatasets } from "../core/dataset/kept.ts";
import { withEvidence } from "../core/environments/evidence.ts";
import { validateEvidence } from "../core/environments/validate.ts";
import { requireFingerprinted } from "../core/fingerprints/check.ts";
import { gradeDataset } from "../core/grading/grade-dataset.ts";
import { keepSnapshot, takeSnapshot } from "../core/integrity/snapshot.ts";
import { judgeRuns } from "../core/judges/judge-runs.ts";
import { planBatches } from "../core/runs/batches.ts";
import type { Runner } from "../core/runs/runner.ts";
import { Seats } from "../core/runs/seats.ts";
import { gatherFacts } from "../core/standing/facts.ts";
import { stockOf } from "../core/standing/stock.ts";
import { getJson, putJson } from "../core/store/json-blobs.ts";
import { plural } from "../core/system/text.ts";
import { withDatasetLock, type Workspace } from "../core/workspace/workspace.ts";
import type { JudgeTestOrder } from "../schemas/judge-test.ts";
import { SignedText } from "../schemas/pipeline.ts";
import type {
  CouncilTerms,
  EnvironmentRef,
  Judged,
  JudgeOrder,
  Reply,
  RunOrder,
  Signature,
  SnapshotRef,
  Stock,
} from "../schemas/pipeline.ts";
import type { Hash } from "../schemas/primitives.ts";
import { progressOf } from "./heartbeat.ts";

/** Each is safe to run twice: a retry finds its result already stored. */
export interface Activities {
  takeStock: (ref: SnapshotRef) => Promise<Stock>;
  recordStatement: (dataset: string, kind: CheckpointKind, signature: Signature) => Promise<void>;
  validateDraft: (ref: EnvironmentRef) => Promise<boolean>;
  draftCases: (ref: EnvironmentRef) => Promise<void>;
  /** Keeps the work tree as it is now. */
  takeSnapshot: (dataset: string) => Promise<Hash>;
  planRuns: (order: RunOrder) => Promise<Hash[]>;
  runBatch: (order: RunOrder, batch: Hash) => Promise<boolean>;
  judge: (order: JudgeOrder) => Promise<Judged>;
  grade: (ref: EnvironmentRef) => Promise<Hash>;
  audit: (ref: EnvironmentRef) => Promise<void>;
  convene: (ref: EnvironmentRef, terms: CouncilTerms) => Promise<void>;
  push: (ref: SnapshotRef) => Promise<Pick<Reply, "publication">>;
  askExamples: (order: JudgeTestOrder, batch: Hash) => Promise<void>;
}

export function createActivities(
  workspace: Workspace,
  runner: () => Promise<Runner>,
  show: (text: string) => void,
): Activities {
  const datasets = keptDatasets(workspace);
  const judgeTurns = new Seats();
  const councilTurns = new Seats();
  return {
    takeStock: async (ref) => stockOf(await gatherFacts(workspace, await datasets.open(ref))),

    async recordStatement(dataset, kind, { statement, destination }) {
      const signed = await getJson(await workspace.store(), statement, SignedText);
      await acceptStatement(workspace, { dataset, kind, signed, destination });
    },

    async validateDraft(ref) {
      const dataset = await datasets.openApproved(ref);
      const environment = environmentNamed(dataset, ref.environment);
      const { problems } = await withEvidence(workspace, (evidence) =>
        validateEvidence(evidence, dataset, environment),
      );
      if (environment.problems.length + problems.length > 0) return false;
      await requireFingerprinted(workspace, dataset, [environment]);
      return true;
    },

    async draftCases(ref) {
      const { draftEnvironment } = await import("../core/drafting/draft-environment.ts");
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

    planRuns: async (order) => planBatches(workspace, await datasets.openApproved(order), order),

    async runBatch(order, batch) {
      const { cancellationSignal } = Context.current();
      const dataset = await datasets.openApproved(order);
      const isComplete = await (await runner()).runBatch(dataset, order, batch, cancellationSignal);
      // A worker that is leaving hands the rest of the batch to the next.
      if (!isComplete) cancellationSignal.throwIfAborted();
      return isComplete;
    },

    judge: async (order) =>
      judgeRuns(workspace, await datasets.openApproved(order), order, {
        turns: judgeTurns,
        signal: Context.current().cancellationSignal,
        onProgress: (calls) =>
          show(`Judging ${order.environment ?? order.dataset}: ${plural(calls, "call")}`),
      }),

    async grade(ref) {
      const grading = await gradeDataset(workspace, await datasets.openApproved(ref), {
        environments: [ref.environment],
        onProgress: progressOf(`Grading ${ref.environment}`, show),
      });
      return putJson(await workspace.store(), grading);
    },

    async audit(ref) {
      const dataset = await datasets.openApproved(ref);
      const environment = environmentNamed(dataset, ref.environment);
      await requireFingerprinted(workspace, dataset, [environment]);
      await auditEnvironment(workspace, dataset, environment, {
        onProgress: progressOf(`Auditing ${ref.environment}`, show),
      });
    },

    async convene(ref, terms) {
      const { convene } = await import("../core/council/convene.ts");
      const dataset = await datasets.openApproved(ref);
      await convene(workspace, dataset, environmentNamed(dataset, ref.environment), {
        ...terms,
        turns: councilTurns,
        signal: Context.current().cancellationSignal,
        onProgress: progressOf(`The council on ${ref.environment}`, show),
      });
    },

    async push(ref) {
      const publication = await pushPin(workspace, await datasets.open(ref));
      return publication
        ? { publication: await putJson(await workspace.store(), publication) }
        : {};
    },

    async askExamples(order, batch) {
      const { askBatch } = await import("../core/judges/testing/test-live.ts");
      await askBatch(workspace, order, batch, {
        signal: Context.current().cancellationSignal,
        onProgress: (done) => show(`Testing ${order.judge}: ${done} of ${order.examples} examples`),
      });
    },
  };
}
