import type { Task } from "../../../schemas/case.ts";
import type { QueryResult } from "../../../schemas/query.ts";
import type { Dialect, EvidenceView } from "../../environments/evidence.ts";
import { GroundsealError } from "../../base/errors.ts";
import { sharedEvidence, type Setting } from "../../grading/checks.ts";

export const MOST_ROWS = 10_000;

/** What the checks of one environment share. */
export type EnvironmentSetting = Omit<Setting, "placed">;

/** The evidence as a task sees it, through the engine that the graders use. */
export function viewOf(setting: EnvironmentSetting, task: Task): Promise<EvidenceView | undefined> {
  return sharedEvidence(setting).viewOf(setting.dataset, setting.environment, task);
}

export async function rowsOf(view: EvidenceView, query: string): Promise<QueryResult["rows"]> {
  const outcome = await view.query(query, { maxRows: MOST_ROWS });
  if (outcome.ok) return outcome.result.rows;
  const message = `The sanity checks could not search the evidence: ${outcome.message}`;
  throw new GroundsealError("invalid-input", message, "Raise the environment's `queryLimits`.");
}

export async function countRows(
  view: EvidenceView,
  dialect: Dialect,
  table: string,
): Promise<number> {
  const [row] = await rowsOf(view, dialect.count(table));
  return Number(row?.events);
}
