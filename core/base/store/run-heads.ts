// A run without its texts, as either database returns it.
import type { Run } from "../../../schemas/run.ts";

export const HEAD_COLUMNS = `id, case_id AS "caseId", task_hash AS "taskHash",
  variant_hash AS "variantHash", round, outcome, counted, cost_usd AS "costUsd", seconds`;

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
