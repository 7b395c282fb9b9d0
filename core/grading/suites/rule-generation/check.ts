import type { RuleGenerationCriterion } from "../../../../schemas/criteria/rule-generation.ts";
import type { Grade } from "../../../../schemas/grade.ts";
import type { RunCheck } from "../../criteria/run-check.ts";
import { EVALUATORS } from "./evaluators.ts";
import { readReply, type Reply } from "./read-reply.ts";
import { asRejection, NEGATIVE_CASE, notApplicable, withoutRule } from "./screen.ts";

export const ruleGeneration: RunCheck<RuleGenerationCriterion> = (criterion) => ({
  version: 2,
  unanswered: evaluate(criterion, { kind: "breakdown" }),
  grade: ({ output }) => evaluate(criterion, readReply(output)),
});

export function evaluate(criterion: RuleGenerationCriterion, reply: Reply): Grade {
  const exemption = exemptionOf(criterion);
  if (exemption) return exemption;
  const { evaluator, negative, threshold } = criterion;
  if (reply.kind !== "rule") return (negative ? asRejection : withoutRule)(reply.kind, criterion);
  const evaluation = EVALUATORS[evaluator](reply.rule, criterion);
  return { outcome: evaluation.metrics.score >= threshold ? "pass" : "fail", ...evaluation };
}

/** Why it applies to no run of its case, whatever the reply. */
function exemptionOf(criterion: RuleGenerationCriterion): Grade | undefined {
  const { evaluator, negative, severity, riskScore } = criterion;
  if (evaluator === "rejection")
    return negative ? undefined : notApplicable("It applies only to negative cases.");
  if (negative) return NEGATIVE_CASE;
  if (evaluator === "severity-match" && severity === undefined)
    return notApplicable("The reference has no severity.");
  if (evaluator === "risk-score-match" && riskScore === undefined)
    return notApplicable("The reference has no risk score.");
  return undefined;
}
