import type { Spend } from "../../../schemas/standing.ts";
import type { Agent } from "../agents/agent.ts";
import { readSettings, type Workspace } from "../../base/workspace.ts";

export async function readSpend(workspace: Workspace): Promise<Spend> {
  const [{ budget }, store] = await Promise.all([readSettings(workspace), workspace.store()]);
  return { ...(await store.spending()), budgetUsd: budget.usd ?? null };
}

export function isSpent({ usd, budgetUsd }: Spend): boolean {
  return budgetUsd !== null && usd >= budgetUsd;
}

/** A variant that calls no model costs nothing, so no budget holds it back. */
export function isOverBudget(spend: Spend, { models }: Agent): boolean {
  return isSpent(spend) && models.length > 0;
}
