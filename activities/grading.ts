import { Context } from "@temporalio/activity";
import pLimit from "p-limit";
import { auditEnvironment } from "../core/audit/disputes.ts";
import { environmentNamed } from "../core/dataset/cases.ts";
import type { KeptDatasets } from "../core/grading/datasets.ts";
import { requireFingerprinted } from "../core/environments/fingerprints.ts";
import { gradeDataset } from "../core/grading/grades.ts";
import { judgeRuns } from "../core/grading/judges.ts";
import { collectAudit, withKit } from "../core/pipeline/certifying.ts";
import { putJson } from "../core/base/store.ts";
import { plural } from "../core/base/values.ts";
import { readingOnce, type Workspace } from "../core/base/workspace.ts";
import type { JudgeTestOrder } from "../schemas/judge-test.ts";
import type { CouncilTerms, EnvironmentRef, Judged, JudgeOrder } from "../schemas/pipeline.ts";
import type { Hash } from "../schemas/primitives.ts";
import { progressOf } from "./heartbeat.ts";

/** With a kit, each reads that in place of the work tree, and a new audit is returned for filing. */
export interface GradingActivities {
  judge: (order: JudgeOrder, kit?: Hash) => Promise<Judged>;
  grade: (ref: EnvironmentRef, kit?: Hash) => Promise<Hash>;
  audit: (ref: EnvironmentRef, kit?: Hash) => Promise<Hash | null>;
  convene: (ref: EnvironmentRef, terms: CouncilTerms, kit?: Hash) => Promise<Hash | null>;
  askExamples: (order: JudgeTestOrder, batch: Hash, kit?: Hash) => Promise<void>;
}

export function gradingActivities(
  home: Workspace,
  datasets: KeptDatasets,
  show: (text: string) => void,
): GradingActivities {
  const judgeTurns = pLimit(1);
  const councilTurns = pLimit(1);

  return {
    judge: (order, kit) =>
      withKit(home, kit, async (workspace) =>
        judgeRuns(workspace, await datasets.openApproved(order, workspace), order, {
          turns: judgeTurns,
          signal: Context.current().cancellationSignal,
          onProgress: (calls) =>
            show(`Judging ${order.environment ?? order.dataset}: ${plural(calls, "call")}`),
        }),
      ),

    grade: (ref, kit) =>
      withKit(home, kit, async (opened) => {
        const workspace = readingOnce(opened);
        const grading = await gradeDataset(workspace, await datasets.openApproved(ref, workspace), {
          environments: [ref.environment],
          onProgress: progressOf(`Grading ${ref.environment}`, show),
        });
        return putJson(await workspace.store(), grading);
      }),

    audit: (ref, kit) =>
      withKit(home, kit, async (opened) => {
        const workspace = readingOnce(opened);
        const dataset = await datasets.openApproved(ref, workspace);
        const environment = environmentNamed(dataset, ref.environment);
        await requireFingerprinted(workspace, dataset, [environment]);
        const onProgress = progressOf(`Auditing ${ref.environment}`, show);
        return collectAudit(workspace, ref, () =>
          auditEnvironment(workspace, dataset, environment, { onProgress }),
        );
      }),

    // Like the judge, it reads the settings anew as it goes, so that a changed budget counts.
    convene: (ref, terms, kit) =>
      withKit(home, kit, async (workspace) => {
        const dataset = await datasets.openApproved(ref, workspace);
        const { convene } = await import("./model-work.ts");
        return collectAudit(workspace, ref, () =>
          convene(workspace, dataset, environmentNamed(dataset, ref.environment), {
            ...terms,
            turns: councilTurns,
            signal: Context.current().cancellationSignal,
            onProgress: progressOf(`The council on ${ref.environment}`, show),
          }),
        );
      }),

    askExamples: (order, batch, kit) =>
      withKit(home, kit, async (workspace) => {
        const { askBatch } = await import("./model-work.ts");
        await askBatch(workspace, order, batch, {
          signal: Context.current().cancellationSignal,
          onProgress: (done) =>
            show(`Testing ${order.judge}: ${done} of ${order.examples} examples`),
        });
      }),
  };
}
