import type { CriterionOf, RunCriterion } from "../../../schemas/criterion.ts";
import type { Grade } from "../../../schemas/grade.ts";
import type { Slot } from "../../../schemas/run.ts";
import type { Step } from "../../../schemas/transcript.ts";
import type { Dataset, Environment, PlacedCase, VerifiedDataset } from "../../dataset/cases.ts";
import { errorWithProblems } from "../../base/errors.ts";
import { datasetPath, type Workspace } from "../../base/workspace.ts";
import type { Resources } from "./resources.ts";
import type { Versioned } from "./versions.ts";

/** Where a criterion stands. */
export interface Setting {
  workspace: Workspace;
  dataset: VerifiedDataset;
  environment: Environment;
  placed: PlacedCase;
  resources: Resources;
  /** Whether the dataset's own code may run. Without that, its grades come from the store alone. */
  runsModules?: boolean;
  /** The case and its files are not written yet. */
  isDraft?: boolean;
}

export interface AnsweredRun extends Slot {
  /** Its number in the store, if it is stored. */
  serial?: number;
  output: string;
  /** Absent if nothing was recorded, as for a saved answer. */
  steps: readonly Step[] | undefined;
}

/** What a grade rests on is not there yet. It shows as unsettled, and is not stored. */
export interface Pending {
  outcome: "pending";
  unjudged?: true;
  reason: string;
}

/** A criterion that is ready to decide the runs of its case. */
export interface Grader extends Versioned {
  /** Whatever else decides the grade, as plain data: the hashes of labels, say, or a judge pin. */
  readonly inputs?: unknown;
  /** The grade of an agent failure, where that is not simply a fail. */
  readonly unanswered?: Grade;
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

/** Where a criterion stands while its dataset is being loaded. */
export interface Placement {
  dataset: Dataset;
  environment: Environment;
  placed: PlacedCase;
  /** The environment's cases, by id. */
  cases: ReadonlyMap<string, PlacedCase>;
  /** False if the environment's own file did not parse, so that its engine and tables are unknown. */
  isDefined: boolean;
}

/** A row of the table of checks. */
export interface CheckEntry<Decided extends RunCriterion> {
  /** Loads the check, which only a grading that uses it pays for. */
  load(): Promise<RunCheck<Decided>>;
  /** Why the criterion cannot be used, a sentence each. Every command runs it, so it reads no file. */
  validate?(criterion: Decided, placement: Placement): string[];
}

export type CheckTable = { [Kind in RunCriterion["check"]]: CheckEntry<CriterionOf<Kind>> };

/** A saved answer says nothing of how it was reached. */
export const NO_RECORD: Grade = {
  outcome: "unsettled",
  reason: "The run has no record of its calls.",
};

/** A pass, unless there is something to hold against the run. */
export function passUnless(faults: readonly (string | false)[]): Grade {
  const reason = faults.filter((fault) => fault !== false).join(" ");
  return reason === "" ? { outcome: "pass" } : { outcome: "fail", reason };
}

/** A criterion that can decide no run. */
export function brokenCriterion({ dataset, placed }: Setting, id: string, cause: string): Error {
  const { path, line, caseId } = placed;
  const message = `case ${caseId}: criterion ${id}: ${cause}`;
  const problems = [{ path: datasetPath(dataset.name, path), line, message }];
  const hint = "Correct it and try again.";
  return errorWithProblems("invalid-input", "A criterion cannot be used.", problems, hint);
}
