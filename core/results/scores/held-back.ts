import type { Plan } from "../../../schemas/plan.ts";
import type { PlacedCase } from "../../dataset/cases.ts";
import { sha256 } from "../../base/data.ts";
import { unitOf } from "./case-result.ts";

const DRAW_DIGITS = 12;

type Holding = Pick<Plan, "heldBack">;

/** A share is drawn by seed and id alone, so adding a case moves no other in or out. */
export function isHeldBack({ heldBack = [] }: Holding, caseId: string): boolean {
  if (Array.isArray(heldBack)) return heldBack.includes(caseId);
  const draw = sha256(JSON.stringify([String(heldBack.seed), caseId])).slice(0, DRAW_DIGITS);
  return Number.parseInt(draw, 16) / 16 ** DRAW_DIGITS < heldBack.share;
}

/** The ids that a report must not show. A twin gives its original away, so they go together. */
export function heldBackIds(plan: Holding, cases: readonly PlacedCase[]): Set<string> {
  const units = new Set(cases.filter(({ caseId }) => isHeldBack(plan, caseId)).map(unitOf));
  return new Set(cases.filter((placed) => units.has(unitOf(placed))).map(({ caseId }) => caseId));
}

/** A mistyped id holds nothing back. */
export function unknownHeldBackIds({ heldBack }: Holding, cases: readonly PlacedCase[]): string[] {
  if (!Array.isArray(heldBack)) return [];
  const known = new Set(cases.map(({ caseId }) => caseId));
  return heldBack.filter((id) => !known.has(id));
}
