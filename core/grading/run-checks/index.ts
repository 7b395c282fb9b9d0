import type { CriterionOf, RunCriterion } from "../../../schemas/criterion.ts";
import type { Grader, RunCheck, Setting } from "./run-check.ts";

/** Each is loaded only by a dataset that uses it. */
const RUN_CHECKS: {
  [Kind in RunCriterion["check"]]: () => Promise<RunCheck<CriterionOf<Kind>>>;
} = {
  conduct: async () => (await import("./conduct.ts")).conduct,
};

export async function runGrader(criterion: RunCriterion, setting: Setting): Promise<Grader> {
  const check = (await RUN_CHECKS[criterion.check]()) as RunCheck<RunCriterion>;
  return check(criterion, setting);
}
