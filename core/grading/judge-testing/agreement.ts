import type { Agreement, Answer, Label } from "../../../schemas/judge-test.ts";
import { sum } from "../../base/values.ts";
import { upperBound } from "./upper-bound.ts";

export interface Comparison {
  label: Label;
  verdict: Answer["verdict"];
}

export function isFalsePass({ label, verdict }: Comparison): boolean {
  return label === "fail" && verdict === "pass";
}

export function isFalseFail({ label, verdict }: Comparison): boolean {
  return label === "pass" && verdict === "fail";
}

export function isUnsettled({ verdict }: Comparison): boolean {
  return verdict === "unsettled";
}

export function agreementOf(comparisons: readonly Comparison[]): Agreement {
  const labelledFail = comparisons.filter(({ label }) => label === "fail").length;
  const labelledPass = comparisons.length - labelledFail;
  const falsePasses = comparisons.filter(isFalsePass).length;
  const falseFails = comparisons.filter(isFalseFail).length;
  return {
    examples: comparisons.length,
    falsePasses,
    labelledFail,
    falsePassRate: labelledFail === 0 ? null : falsePasses / labelledFail,
    falsePassBound: upperBound(falsePasses, labelledFail),
    falseFails,
    labelledPass,
    falseFailRate: labelledPass === 0 ? null : falseFails / labelledPass,
    unsettled: comparisons.filter(isUnsettled).length,
    kappa: kappaOf(comparisons),
  };
}

/** Cohen (1960). There is none when chance alone would give full agreement. */
function kappaOf(comparisons: readonly Comparison[]): number | null {
  const share = (holds: (comparison: Comparison) => boolean): number =>
    comparisons.filter(holds).length / comparisons.length;
  const observed = share(({ label, verdict }) => label === verdict);
  const byChance = sum(
    ["pass", "fail"].map(
      (side) => share(({ label }) => label === side) * share(({ verdict }) => verdict === side),
    ),
  );
  return comparisons.length === 0 || byChance === 1 ? null : (observed - byChance) / (1 - byChance);
}
