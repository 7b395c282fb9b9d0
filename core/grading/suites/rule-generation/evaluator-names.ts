import type { Criterion } from "../../../../schemas/criterion.ts";
import type { EvaluatorGroup, EvaluatorId } from "../../../../schemas/rule-generation.ts";
import type { SuiteMode } from "../../../../schemas/suite.ts";

export interface EvaluatorName {
  /** As the published suite spells it. */
  name: string;
  group: EvaluatorGroup;
}

/** By the id of the criterion that stands for each, in the order of the report. */
export const EVALUATOR_NAMES: Record<EvaluatorId, EvaluatorName> = {
  "query-syntax-validity": { name: "Query Syntax Validity", group: "structure" },
  "rule-type-language": { name: "Rule Type & Language", group: "structure" },
  "severity-validity": { name: "Severity Validity", group: "structure" },
  "risk-score-validity": { name: "Risk Score Validity", group: "structure" },
  "interval-format": { name: "Interval Format", group: "structure" },
  "lookback-gap": { name: "Lookback Gap", group: "structure" },
  "field-coverage": { name: "Field Coverage", group: "coverage" },
  "mitre-accuracy": { name: "MITRE Accuracy", group: "reference match" },
  "severity-match": { name: "Severity Match", group: "reference match" },
  "risk-score-match": { name: "Risk Score Match", group: "reference match" },
  "esql-functional-equivalence": { name: "ES|QL Functional Equivalence", group: "equivalence" },
  "rule-name": { name: "Rule Name", group: "equivalence" },
  "rule-description": { name: "Rule Description", group: "equivalence" },
  rejection: { name: "Rejection", group: "rejection" },
};

export function isEvaluatorId(id: string): id is EvaluatorId {
  return Object.hasOwn(EVALUATOR_NAMES, id);
}

export function evaluatorOf(criterion: Criterion): EvaluatorId | undefined {
  if (criterion.check === "judge") return criterion.ruleGeneration?.evaluator;
  return criterion.check === "rule-generation" ? criterion.evaluator : undefined;
}

export function modeOf(criterion: Criterion): SuiteMode | undefined {
  if (criterion.check === "judge") return criterion.ruleGeneration?.mode;
  return criterion.check === "rule-generation" ? criterion.mode : undefined;
}
