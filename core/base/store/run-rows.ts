// Runs as either database returns them. SQLite has numbers where PostgreSQL has booleans.
import type { Hash } from "../../../schemas/primitives.ts";
import type { RunOutcome } from "../../../schemas/run.ts";
import type { RunSummary, TaskRef } from "./store.ts";

export const SUMMARY_COLUMNS =
  "serial, id, variant_hash, round, outcome, counted, output_bytes, cost_usd, seconds";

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
  ...rest: unknown[],
];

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
