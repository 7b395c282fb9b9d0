import type { RunCriterion } from "../../../schemas/criterion.ts";
import type { Grade } from "../../../schemas/grade.ts";
import type { Slot } from "../../../schemas/run.ts";
import type { Step } from "../../../schemas/transcript.ts";
import type { Environment, PlacedCase, VerifiedDataset } from "../../dataset/dataset.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Resources } from "../resources.ts";

/** Where a criterion stands. */
export interface Setting {
  workspace: Workspace;
  dataset: VerifiedDataset;
  environment: Environment;
  placed: PlacedCase;
  resources: Resources;
}

export interface AnsweredRun extends Slot {
  output: string;
  /** Absent if nothing was recorded, as for a saved answer. */
  steps: readonly Step[] | undefined;
}

/** What a grade rests on is not there yet. It shows as unsettled, and is not stored. */
export interface Pending {
  outcome: "pending";
  reason: string;
}

/** A criterion that is ready to decide the runs of its case. */
export interface Grader {
  /** Part of every grade's key: raise it when the same run could be graded differently. */
  readonly version: number;
  /** Whatever else decides the grade, as plain data: the hashes of labels, say, or a judge pin. */
  readonly inputs?: unknown;
  grade(run: AnsweredRun): Grade | Pending | Promise<Grade | Pending>;
}

/**
 * A check that reads more than the reply. It is called for every case at every grading, so it leaves
 * all real work to `grade`, which is called only for grades that the store lacks.
 */
export type RunCheck<Decided extends RunCriterion> = (
  criterion: Decided,
  setting: Setting,
) => Grader | Promise<Grader>;
