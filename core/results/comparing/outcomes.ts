import type { Side } from "../../../schemas/comparison.ts";
import type { CaseList } from "../../../schemas/report.ts";
import type { CaseOutcome, CaseResult } from "../scores/case-result.ts";
import { plural } from "../../base/values.ts";

const MOST_NAMED = 10;

/** How one state of a variant did on a case that it has a scored run for. */
export type ScoredCase = Omit<CaseResult, "byVariant"> & CaseOutcome;

export interface Outcomes {
  side: Side;
  byCase: ReadonlyMap<string, ScoredCase>;
}

export function rateOf({ passed, scored }: CaseOutcome): number {
  return passed / scored;
}

export function describeCases({ count, cases: named }: CaseList): string {
  const heldBack = count - named.length;
  return [
    ...named.slice(0, MOST_NAMED),
    ...(named.length > MOST_NAMED ? [`${named.length - MOST_NAMED} more`] : []),
    ...(heldBack > 0 ? [plural(heldBack, "held-back case")] : []),
  ].join(", ");
}

/** A change of a rate, in percentage points with its sign. */
export function points(change: number): string {
  const size = Math.abs(change * 100).toFixed(1);
  return size === "0.0" ? size : `${change < 0 ? "-" : "+"}${size}`;
}
