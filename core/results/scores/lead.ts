import type { Lead } from "../../../schemas/report.ts";
import type { WrongTruths } from "../../../schemas/spot-check.ts";
import { sum } from "../../base/values.ts";
import { ROUNDING } from "./usage.ts";

/**
 * What wrong truths could do to a lead, given the leader's margin on each case. Under the right
 * truth, the leader may fail every run of a case and its rival pass them all, so a wrong truth takes
 * away the margin and 1 more. The worst cases to be wrong are thus those with the widest margins.
 */
export function leadOf(
  names: Pick<Lead, "leader" | "over">,
  margins: readonly number[],
  bound: Pick<WrongTruths, "atMostCases"> | null,
): Lead | null {
  const isLead = (total: number): boolean => total > ROUNDING * margins.length;
  const total = sum(margins);
  if (!isLead(total)) return null;

  const losses = new Float64Array(margins)
    .map((margin) => margin + 1)
    .sort()
    .reverse();
  let left = total;
  const erasedBy = losses.findIndex((loss) => !isLead((left -= loss))) + 1;
  return {
    ...names,
    difference: total / margins.length,
    erasedBy,
    atWorst: bound && (total - sum(losses.slice(0, bound.atMostCases))) / margins.length,
    survives: bound && bound.atMostCases < erasedBy,
  };
}
