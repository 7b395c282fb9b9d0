import type { Lead } from "../../../schemas/report.ts";
import type { WrongTruths } from "../../../schemas/spot-check.ts";
import { ROUNDING } from "./usage.ts";
import { largestFirst, totalOf } from "./vectors.ts";

/**
 * What wrong truths could do to a lead, given the leader's margin on each case. Under the right
 * truth, the leader may fail every run of a case and its rival pass them all, so a wrong truth takes
 * away the margin and 1 more. The worst cases to be wrong are thus those with the widest margins.
 */
export function leadOf(
  names: Pick<Lead, "leader" | "over">,
  given: Float64Array | readonly number[],
  bound: Pick<WrongTruths, "atMostCases"> | null,
): Lead | null {
  const margins = given instanceof Float64Array ? given : new Float64Array(given);
  const isLead = (total: number): boolean => total > ROUNDING * margins.length;
  const total = totalOf(margins);
  if (!isLead(total)) return null;

  // The cases that were won are enough to erase any lead.
  const won = largestFirst(margins, 0);
  const widest = won.length >= (bound?.atMostCases ?? 0) ? won : largestFirst(margins);
  let left = total;
  const erasedBy = won.findIndex((margin) => !isLead((left -= margin + 1))) + 1;
  const worstLosses = widest.subarray(0, bound?.atMostCases ?? 0).map((margin) => margin + 1);
  return {
    ...names,
    difference: total / margins.length,
    erasedBy,
    atWorst: bound && (total - totalOf(worstLosses)) / margins.length,
    survives: bound && bound.atMostCases < erasedBy,
  };
}
