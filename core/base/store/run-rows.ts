// Runs as either database returns them. SQLite has numbers where PostgreSQL has booleans.
import type { Hash } from "../../../schemas/primitives.ts";
import type { Run, RunOutcome } from "../../../schemas/run.ts";
import type { RunSummary, Store, TaskRef } from "./store.ts";

export const HEAD_COLUMNS = `id, case_id AS "caseId", task_hash AS "taskHash",
  variant_hash AS "variantHash", round, outcome, counted, cost_usd AS "costUsd", seconds`;

/** A run without its texts. */
export type RunHead = Omit<Run, "output" | "outputHash"> & { counted: boolean };

export type HeadRow = Omit<RunHead, "counted" | "costUsd" | "seconds"> & {
  counted: number | boolean;
  costUsd: number | null;
  seconds: number | null;
};

export function toHead<Row extends HeadRow>(row: Row): Omit<Row, keyof RunHead> & RunHead {
  const { counted, costUsd, seconds } = row;
  return {
    ...row,
    counted: Boolean(counted),
    costUsd: costUsd ?? undefined,
    seconds: seconds ?? undefined,
  };
}

export const SUMMARY_COLUMNS =
  "serial, id, variant_hash, round, outcome, counted, output_bytes, cost_usd, seconds, output_hash";

/** Those columns, and whether the run was made for the task that was asked about. */
export type SummaryRow = [
  serial: number,
  id: Hash,
  variantHash: Hash,
  round: number,
  outcome: RunOutcome,
  counted: number | boolean,
  outputBytes: number,
  costUsd: number | null,
  seconds: number | null,
  outputHash: Hash,
  isOfTask: number | boolean,
  ...rest: unknown[],
];

export const outputHashOf = (row: SummaryRow): Hash => row[9];
export const isOfTask = (row: SummaryRow): boolean => Boolean(row[10]);
export const isCounted = (row: SummaryRow): boolean => Boolean(row[5]);

/** The rows of the tasks' cases, under any task. Those of one slot are in order, oldest first. */
export type SummaryRows = (
  ...given: Parameters<Store["runsOf"]>
) => Promise<{ task: TaskRef; row: SummaryRow }[]>;

/** Each row brings its own copy of its variant's hash, and callers keep them by the case. */
export function summariser(): (task: TaskRef, row: SummaryRow) => RunSummary {
  const known = new Map<Hash, Hash>();
  return ({ caseId, taskHash }, row) => {
    const [serial, id, variantHash, round, outcome, counted, outputBytes, costUsd, seconds] = row;
    const shared = known.get(variantHash);
    if (shared === undefined) known.set(variantHash, variantHash);
    return {
      serial,
      id,
      caseId,
      taskHash,
      variantHash: shared ?? variantHash,
      round,
      outcome,
      outputBytes,
      counted: Boolean(counted),
      costUsd: costUsd ?? undefined,
      seconds: seconds ?? undefined,
    };
  };
}

export const SLOT_RUN_COLUMNS = `serial, id, task_hash AS "taskHash", output_hash AS "outputHash", counted`;

/** A stored run of one case, variant and round, under any task. */
export interface SlotRun extends Pick<Run, "id" | "taskHash" | "outputHash"> {
  serial: number;
  counted: boolean | number;
}

/** The first run that is no harness fault fills its slot. Later ones are kept, uncounted. */
export function fillsSlot(run: Run, earlier: readonly SlotRun[]): boolean {
  const isFilled = earlier.some(({ taskHash, counted }) => counted && taskHash === run.taskHash);
  return !isFilled && run.outcome !== "harness-fault";
}
