import type { CriterionOf } from "../../../schemas/criterion.ts";
import type { CheckEntry } from "../criteria/run-check.ts";
import { validateHoldout } from "./holdout/validate.ts";

export const SUITE_CHECKS: {
  [Kind in "rule-generation" | "holdout"]: CheckEntry<CriterionOf<Kind>>;
} = {
  "rule-generation": {
    load: async () => (await import("./rule-generation/check.ts")).ruleGeneration,
  },
  holdout: {
    load: async () => (await import("./holdout/check.ts")).holdout,
    validate: validateHoldout,
  },
};
