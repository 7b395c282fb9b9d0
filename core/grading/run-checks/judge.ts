import type { JudgeCriterion } from "../../../schemas/criteria/judge.ts";
import type { PlacedCase } from "../../dataset/cases.ts";
import { storedJudgement } from "../judges/judgement.ts";
import { plannedJudge, type PlannedJudge } from "../judges/planned.ts";
import type { Question } from "../judges/prompt.ts";
import type { Store } from "../../base/store.ts";
import { asEvaluator, UNJUDGED_EVALUATOR } from "../suites/rule-generation/judged.ts";
import type { AnsweredRun, Grader, RunCheck } from "../criteria/run-check.ts";

const NO_JUDGE: Grader = {
  version: 1,
  grade: () => ({ outcome: "not-applicable", reason: "The plan has no judge." }),
};

/** Reads the verdicts that a workflow has stored. It never calls a model. */
export const judge: RunCheck<JudgeCriterion> = async (criterion, setting) => {
  const { workspace, dataset, placed, resources } = setting;
  const planned = await resources.use("judge", { open: () => plannedJudge(workspace, dataset) });
  if (!planned) return criterion.ruleGeneration ? UNJUDGED_EVALUATOR : NO_JUDGE;
  return judgeGrader(await workspace.store(), planned, placed, criterion);
};

export function judgeGrader(
  store: Store,
  planned: PlannedJudge,
  placed: PlacedCase,
  criterion: JudgeCriterion,
): Grader {
  const grader: Grader = {
    version: 1,
    // The layer decides whether a pass needs quotes.
    inputs: { pin: planned.pin, layer: criterion.layer },
    async grade(run) {
      if ("error" in planned) return { outcome: "pending", reason: planned.error.message };
      const stored = await storedJudgement(store, planned, questionOf(placed, criterion, run));
      if (!stored) return { outcome: "pending", reason: `${planned.name} has not judged it yet.` };
      const { verdict, reason, quotes } = stored;
      return { outcome: verdict, reason, ...(quotes.length > 0 && { quotes }) };
    },
  };
  const { ruleGeneration, reference } = criterion;
  return ruleGeneration ? asEvaluator(grader, ruleGeneration, reference) : grader;
}

export function questionOf(
  { content }: PlacedCase,
  { criterion, reference, layer }: JudgeCriterion,
  { output, steps }: Pick<AnsweredRun, "output" | "steps">,
): Question {
  return { criterion, reference, layer, input: content.task.input, output, steps };
}
