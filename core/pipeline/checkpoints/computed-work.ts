// The steps between checkpoints that wait for nobody and pay for nothing, so need no workflow.
import type { Grading } from "../../../schemas/grading.ts";
import type { PendingWork } from "../../../schemas/pipeline.ts";
import { auditEnvironment } from "../../audit/disputes.ts";
import { readRecords } from "../../base/records.ts";
import { readingOnce, type Workspace } from "../../base/workspace.ts";
import { environmentNamed, type Dataset, type Environment } from "../../dataset/cases.ts";
import { provisionalSnapshot } from "../../dataset/integrity.ts";
import { withEvidence } from "../../environments/evidence.ts";
import { requireFingerprinted } from "../../environments/fingerprints.ts";
import { validateEvidence } from "../../grading/datasets.ts";
import { gradeDataset } from "../../grading/grades.ts";

/** Whether neither an agent nor a model could be called on the way to the next checkpoint. */
export function isOnlyComputed({ unfinished, judging, council }: PendingWork): boolean {
  return unfinished.every((it) => !it.needsRuns && !it.needsDraft && !judging && !council);
}

/** Whether work on an environment can begin. Throws if its remote evidence has drifted. */
export async function isDraftValid(
  workspace: Workspace,
  dataset: Dataset,
  environment: Environment,
): Promise<boolean> {
  const { problems } = await withEvidence(workspace, (evidence) =>
    validateEvidence(evidence, dataset, environment),
  );
  if (environment.problems.length + problems.length > 0) return false;
  await requireFingerprinted(workspace, dataset, [environment]);
  return true;
}

/** Carries an environment that has all its runs to its checkpoint, unless its draft is not valid. */
export async function gradeAndAudit(
  opened: Workspace,
  draft: Dataset,
  name: string,
  progressOf: (label: string) => (done: number, total: number) => void,
): Promise<Grading | undefined> {
  const workspace = readingOnce(opened);
  const { statements } = await readRecords(workspace, draft.name);
  const dataset = { ...draft, snapshot: provisionalSnapshot(draft.snapshot, statements) };
  const environment = environmentNamed(dataset, name);
  if (!(await isDraftValid(workspace, dataset, environment))) return undefined;
  const grading = await gradeDataset(workspace, dataset, {
    environments: [name],
    onProgress: progressOf(`Grading ${name}`),
  });
  await requireFingerprinted(workspace, dataset, [environment]);
  await auditEnvironment(workspace, dataset, environment, {
    onProgress: progressOf(`Auditing ${name}`),
  });
  return grading;
}
