import type { JudgedEvaluator } from "../../../../schemas/criteria/rule-generation.ts";
import type { Grade } from "../../../../schemas/grade.ts";
import type { JudgedEvaluatorId } from "../../../../schemas/rule-generation.ts";
import type { Grader } from "../../criteria/run-check.ts";
import { isText } from "./fields.ts";
import { readReply } from "./read-reply.ts";
import { NEGATIVE_CASE, notApplicable, withoutRule } from "./screen.ts";

interface Comparison {
  /** The field of the rule that the judge compares with the reference. */
  field: string;
  question: string;
  noReference: string;
}

export const COMPARISONS: Record<JudgedEvaluatorId, Comparison> = {
  "esql-functional-equivalence": {
    field: "query",
    question:
      "The `query` of the rule in the answer would find the same events as the reference, which is an ES|QL query. " +
      "Layout, the order of conditions, and the names or choice of output columns make no difference.",
    noReference: "The case has no reference in ES|QL.",
  },
  "rule-name": {
    field: "name",
    question: "The `name` of the rule in the answer names the same threat as the reference does.",
    noReference: "The reference has no name.",
  },
  "rule-description": {
    field: "description",
    question:
      "The `description` of the rule in the answer describes the same behaviour as the reference does.",
    noReference: "The reference has no description but the one in the request.",
  },
};

export const UNJUDGED_EVALUATOR = always(notApplicable("The plan has no judge."));

/** Asks the judge only where there are two things to compare, and makes a score of its verdict. */
export function asEvaluator(
  judge: Grader,
  evaluator: JudgedEvaluator,
  reference: string | undefined,
): Grader {
  const { field, noReference } = COMPARISONS[evaluator.evaluator];
  if (evaluator.negative) return always(NEGATIVE_CASE);
  if (reference === undefined) return always(notApplicable(noReference));
  return {
    // It follows the judge's, and has been one ahead of it since its keys were first stored.
    version: judge.version + 1,
    mended: Object.fromEntries(
      Object.entries(judge.mended ?? {}).map(([at, what]) => [Number(at) + 1, what]),
    ),
    inputs: { judge: judge.inputs, judgeVersion: 1 },
    unanswered: withoutRule("breakdown", evaluator),
    async grade(run) {
      const reply = readReply(run.output);
      if (reply.kind !== "rule") return withoutRule(reply.kind, evaluator);
      if (!isText(reply.rule[field]))
        return { outcome: "fail", reason: `The rule has no ${field}.`, metrics: { score: 0 } };
      const grade = await judge.grade(run);
      if (grade.outcome === "pending" || grade.unjudged) return grade;
      return { ...grade, metrics: { score: Number(grade.outcome === "pass") } };
    },
  };
}

function always(grade: Grade): Grader {
  return { version: 1, unanswered: grade, grade: () => grade };
}
