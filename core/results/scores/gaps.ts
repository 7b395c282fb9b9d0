import type { Gap } from "../../../schemas/gap.ts";
import { sum } from "../../base/system/collections.ts";
import { plural } from "../../base/system/text.ts";

export const GAP_ADVICE =
  "A failure after a gap is unsettled, so pass rates may be too low. Mending the simulator reruns its cases.";

export function gapSummary(gaps: readonly Gap[]): string {
  const calls = plural(sum(gaps.map((gap) => gap.calls)), "call");
  return `Gaps in the environment: it could not answer ${calls} to ${plural(gaps.length, "tool")}.`;
}
