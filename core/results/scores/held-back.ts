import type { Plan } from "../../../schemas/plan.ts";
import { allCases, type Dataset, type PlacedCase } from "../../dataset/cases.ts";
import { resolvedCases } from "../../dataset/editing.ts";
import { sha256 } from "../../base/data.ts";
import { groupBy } from "../../base/values.ts";
import type { Workspace } from "../../base/workspace.ts";
import { unitOf } from "./case-result.ts";

const DRAW_DIGITS = 12;

type Holding = Pick<Plan, "heldBack">;

export interface HeldBackCases {
  /** The ids that a report must not show. */
  hidden: ReadonlySet<string>;
  /** Listed ids that no case has or had. Each may mean any case, so a report then quotes no key. */
  unknownIds: string[];
}

export async function heldBackOf(workspace: Workspace, dataset: Dataset): Promise<HeldBackCases> {
  const unmatched = unmatchedIds(dataset);
  const resolved = unmatched.length > 0 ? await resolvedCases(workspace, dataset.name) : undefined;
  return {
    hidden: heldBackIds(dataset.plan, allCases(dataset)),
    unknownIds: unmatched.filter((id) => !resolved?.has(id)),
  };
}

/** The held-back ids that no case or brief has now. A dropped case's id is among them. */
export function unmatchedIds({ plan: { heldBack }, environments }: Dataset): string[] {
  if (!Array.isArray(heldBack)) return [];
  const placed = environments.flatMap(({ cases, briefs }) => [...cases, ...briefs]);
  const known = new Set(placed.map(({ caseId }) => caseId));
  return heldBack.filter((id) => !known.has(id));
}

/** A share is drawn by seed and id alone, so adding a case changes no other's draw. */
export function isHeldBack({ heldBack = [] }: Holding, caseId: string): boolean {
  if (Array.isArray(heldBack)) return heldBack.includes(caseId);
  const draw = sha256(JSON.stringify([String(heldBack.seed), caseId])).slice(0, DRAW_DIGITS);
  return Number.parseInt(draw, 16) / 16 ** DRAW_DIGITS < heldBack.share;
}

/** The plan's cases, and all that would give one away: its twins, and cases with the same task. */
export function heldBackIds(plan: Holding, cases: readonly PlacedCase[]): Set<string> {
  const held = new Set(cases.filter(({ caseId }) => isHeldBack(plan, caseId)));
  if (held.size === 0) return new Set();
  const kinships = [unitOf, ({ taskHash }: PlacedCase): string => taskHash].map((keyOf) => ({
    keyOf,
    unvisited: groupBy(cases, keyOf),
  }));
  // A set's loop also reaches what is added during it, and so the relatives of relatives.
  for (const placed of held) {
    for (const { keyOf, unvisited } of kinships) {
      for (const relative of unvisited.get(keyOf(placed)) ?? []) held.add(relative);
      unvisited.delete(keyOf(placed));
    }
  }
  return new Set([...held].map(({ caseId }) => caseId));
}
