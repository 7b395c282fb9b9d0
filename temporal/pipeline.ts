import { readRecords } from "../core/base/records.ts";
import type { Workspace } from "../core/base/workspace.ts";
import { requireValid } from "../core/dataset/cases.ts";
import { provisionalSnapshot } from "../core/dataset/integrity.ts";
import { withValidatedEvidence } from "../core/grading/datasets.ts";
import { checkPrediction } from "../core/grading/grades.ts";
import type { TestRequest } from "../core/grading/judges.ts";
import type { CertificateRequest, RejectionRequest } from "../core/pipeline/certifying.ts";
import type { JudgeTest } from "../schemas/judge-test.ts";
import type { Outcome } from "../schemas/outcome.ts";
import type { Judged, JudgeOrder } from "../schemas/pipeline.ts";
import type { RunsMade } from "../schemas/running.ts";
import type { PushWaiver } from "../schemas/secrets.ts";
import type { Destination } from "../schemas/standing.ts";
import { advance, type PipelineSetting } from "./advance.ts";
import { linkOnDemand, type LinkSource } from "./link-source.ts";
import type { Listener } from "./link.ts";
import { lookAfresh, requireRunnable } from "./look.ts";
import { runDataset, type RunOptions } from "./run.ts";
import {
  certifyMany,
  signCheckpoint,
  type ManySigningOptions,
  type SigningOptions,
} from "./signing.ts";

export type { ManySigningOptions, SigningOptions };

/** Each call carries the pipeline to its next wait. Temporal starts at the first that needs it. */
export interface Pipeline {
  start(dataset: string): Promise<Outcome>;
  approvePlan(dataset: string, options?: SigningOptions): Promise<Outcome>;
  certify(dataset: string, options: SigningOptions & CertificateRequest): Promise<Outcome>;
  certifyMany(dataset: string, options?: ManySigningOptions): Promise<Outcome>;
  approvePush(
    dataset: string,
    options?: SigningOptions & Destination & PushWaiver,
  ): Promise<Outcome>;
  reject(dataset: string, options: SigningOptions & RejectionRequest): Promise<Outcome>;
  /** Verifies a dataset, then makes the runs that it lacks. `reference` is `D` or `D@vN`. */
  run(reference: string, options?: RunOptions): Promise<RunsMade>;
  /** What `grade` needs to ask a judge for missing verdicts. */
  fetchVerdicts(order: JudgeOrder): Promise<Judged>;
  /** Asks a judge about labelled examples, and notes that it has met them. */
  testJudge(request: TestRequest): Promise<JudgeTest>;
  close(): Promise<void>;
}

export function openPipeline(
  workspace: Workspace,
  listener: Listener = {},
  { connect, close }: LinkSource = linkOnDemand(workspace, listener),
): Pipeline {
  const setting = { workspace, listener, connect };
  return {
    start: (dataset) => start(setting, dataset),
    approvePlan: (dataset, options) =>
      signCheckpoint(setting, dataset, { ...options, kind: "plan" }),
    certify: (dataset, options) =>
      signCheckpoint(setting, dataset, { ...options, kind: "certificate" }),
    certifyMany: (dataset, options) => certifyMany(setting, dataset, options),
    approvePush: (dataset, options) =>
      signCheckpoint(setting, dataset, { ...options, kind: "pin" }),
    reject: (dataset, options) =>
      signCheckpoint(setting, dataset, { ...options, kind: "rejection" }),
    run: (reference, options = {}) => runDataset(workspace, reference, options, setting),
    fetchVerdicts: async (order) =>
      (await import("./judging.ts")).fetchVerdicts(workspace, order, setting),
    testJudge: async (request) =>
      (await import("./judging.ts")).testJudge(workspace, request, connect),
    close,
  };
}

async function start(setting: PipelineSetting, dataset: string): Promise<Outcome> {
  const { workspace } = setting;
  const situation = await lookAfresh(setting, dataset);
  requireRunnable(situation);
  const { dataset: validated, warnings } = await withValidatedEvidence(
    workspace,
    situation.dataset,
  );
  const outcome = await advance(setting, situation);
  requireValid(validated.environments);
  if (outcome.stage === "plan") return { ...outcome, warnings };
  // Read anew: the workflow may have finished recording an approval that a crash interrupted.
  const { statements } = await readRecords(workspace, dataset);
  const snapshot = provisionalSnapshot(validated.snapshot, statements);
  const prediction = await checkPrediction(workspace, { ...situation.dataset, snapshot });
  return { ...outcome, warnings, ...(prediction && { prediction }) };
}
