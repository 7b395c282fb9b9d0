import type { Grade } from "../../../schemas/grade.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import type { Run, RunAccount, Variant } from "../../../schemas/run.ts";

export interface VariantState {
  variant: Variant;
  superseded: boolean;
}

export interface Placement {
  serial: number;
  counted: boolean;
}

export interface ArchiveWriter {
  /** Adds or replaces one state, and touches no other. */
  putState(state: VariantState): Promise<void>;
  /** Adds the run unless the store has it. */
  restoreRun(run: Run, account: RunAccount | undefined): Promise<Placement & { isNew: boolean }>;
  /** A grade that the store has under this key stands. */
  restoreGrade(serial: number, criterionKey: Hash, grade: Grade): Promise<void>;
}

/** All that a dataset ever gathered, whether or not it counts today. */
export interface ArchiveStore {
  /** Oldest first. */
  archivedVariants(dataset: string): Promise<VariantState[]>;
  /** Oldest first, which is the order that decided who fills a slot. */
  runSerials(dataset: string): Promise<number[]>;
  /**
   * Differs once the dataset has gained a run or a grade, and may at other times. Unlike `revision`,
   * it can be compared across processes.
   */
  archiveStamp(dataset: string): Promise<string>;
  /** At most two, of any dataset: enough to tell whether the prefix names one run. */
  runsStartingWith(prefix: string): Promise<{ id: Hash; serial: number }[]>;
  runAt(serial: number): Promise<Omit<Run, "output" | "outputHash"> & { counted: boolean }>;
  /** One transaction: if `write` throws, nothing is added. */
  restore<Result>(
    dataset: string,
    write: (writer: ArchiveWriter) => Promise<Result>,
  ): Promise<Result>;
}
