import type { CriterionOf, RunCriterion } from "../../../schemas/criterion.ts";
import type { Grader, RunCheck, Setting } from "../criteria/run-check.ts";

/** Each is loaded only by a dataset that uses it. */
const RUN_CHECKS: {
  [Kind in RunCriterion["check"]]: () => Promise<RunCheck<CriterionOf<Kind>>>;
} = {
  fact: async () => (await import("./fact.ts")).fact,
  citations: async () => (await import("./citations.ts")).citations,
  twin: async () => (await import("./twin.ts")).twin,
  "json-schema": async () => (await import("./json-schema.ts")).jsonSchema,
  "esql-syntax": async () => (await import("./esql-syntax.ts")).esqlSyntax,
  kql: async () => (await import("./kql.ts")).kql,
  module: async () => (await import("./module.ts")).userModule,
  conduct: async () => (await import("./conduct.ts")).conduct,
  detection: async () => (await import("./detection.ts")).detection,
  exclusion: async () => (await import("./exclusion.ts")).exclusion,
  "rule-generation": async () =>
    (await import("../suites/rule-generation/check.ts")).ruleGeneration,
  holdout: async () => (await import("../suites/holdout/check.ts")).holdout,
  judge: async () => (await import("./judge.ts")).judge,
};

export async function runGrader(criterion: RunCriterion, setting: Setting): Promise<Grader> {
  const check = (await RUN_CHECKS[criterion.check]()) as RunCheck<RunCriterion>;
  return check(criterion, setting);
}
