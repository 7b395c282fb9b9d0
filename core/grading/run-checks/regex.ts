import type { CriterionOf } from "../../../schemas/criterion.ts";
import { withoutReasoning } from "../../base/reading.ts";
import { truncate, unique } from "../../base/values.ts";
import { passUnless, type RunCheck } from "../criteria/run-check.ts";
import { patternShape } from "../reading/pattern-shape.ts";
import { searchFirst, TIME_LIMIT_MS } from "../reading/pattern.ts";

/** It must hold of the reply as written, as other harnesses read it, and without its reasoning. */
export const regex: RunCheck<CriterionOf<"regex">> = ({ pattern, absent, caseSensitive }) => ({
  version: 1,
  grade({ output }) {
    const wanted = new RegExp(pattern, caseSensitive ? "" : "i");
    const { steps } = patternShape(pattern);
    const texts = unique([output, withoutReasoning(output)]);
    const found = texts.map((text) => searchFirst(text, wanted, steps).kind);
    if (found.includes("gave-up")) {
      const reason = `The pattern did not finish within ${TIME_LIMIT_MS} ms on this reply. Simplify it.`;
      return { outcome: "unsettled", reason };
    }
    const fault = `The reply ${absent ? "matches" : "does not match"} /${truncate(pattern, 200)}/.`;
    return passUnless([found.includes(absent ? "found" : "none") && fault]);
  },
});
