import type { RunCriterion } from "../../../schemas/criterion.ts";
import type { CheckEntry, CheckTable } from "../criteria/run-check.ts";
import { validateDetection } from "../detections/mistakes.ts";
import { SUITE_CHECKS } from "../suites/index.ts";
import {
  validateConduct,
  validateFact,
  validateJudge,
  validateKql,
  validateModule,
  validateTwin,
} from "./validators.ts";

const RUN_CHECKS: CheckTable = {
  fact: { load: async () => (await import("./fact.ts")).fact, validate: validateFact },
  citations: { load: async () => (await import("./citations.ts")).citations },
  twin: { load: async () => (await import("./twin.ts")).twin, validate: validateTwin },
  "json-schema": { load: async () => (await import("./json-schema.ts")).jsonSchema },
  "esql-syntax": { load: async () => (await import("./esql-syntax.ts")).esqlSyntax },
  kql: { load: async () => (await import("./kql.ts")).kql, validate: validateKql },
  module: { load: async () => (await import("./module.ts")).userModule, validate: validateModule },
  conduct: { load: async () => (await import("./conduct.ts")).conduct, validate: validateConduct },
  detection: {
    load: async () => (await import("./detection.ts")).detection,
    validate: validateDetection,
  },
  exclusion: {
    load: async () => (await import("./exclusion.ts")).exclusion,
    validate: validateDetection,
  },
  judge: { load: async () => (await import("./judge.ts")).judge, validate: validateJudge },
  ...SUITE_CHECKS,
};

export function runCheckOf({ check }: RunCriterion): CheckEntry<RunCriterion> {
  return RUN_CHECKS[check] as CheckEntry<RunCriterion>;
}
