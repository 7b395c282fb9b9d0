import type { CriterionOf } from "../../../schemas/criterion.ts";
import type { Grade } from "../../../schemas/grade.ts";
import type { PlacedCase } from "../../dataset/cases.ts";
import { checkVersion, gradeReply } from "../checks/index.ts";
import { askedOfJudge, type JudgedCriterion } from "../judges/referral.ts";
import { criterionKey } from "../criteria/criterion-key.ts";
import { replyKey, storedJudgement, type Judgement } from "../judges/judgement.ts";
import { plannedJudge, type PlannedJudge } from "../judges/planned.ts";
import { questionText, type Question } from "../judges/prompt.ts";
import type { Store } from "../../base/store.ts";
import { asEvaluator, UNJUDGED_EVALUATOR } from "../suites/rule-generation/judged.ts";
import type { AnsweredRun, Grader, Setting } from "../criteria/run-check.ts";

/** Of how replies are read. It is no part of the judge pin, so raising it costs no call. */
const VERSION = 3;

const NO_JUDGE: Grader = {
  version: 1,
  grade: () => ({ outcome: "not-applicable", reason: "The plan has no judge." }),
};

/** Reads the verdicts that a workflow has stored. It never calls a model. */
export async function judge(criterion: JudgedCriterion, setting: Setting): Promise<Grader> {
  const { workspace, dataset, placed, resources } = setting;
  const planned = await resources.use("judge", { open: () => plannedJudge(workspace, dataset) });
  if (!planned) return askedOfJudge(criterion).ruleGeneration ? UNJUDGED_EVALUATOR : NO_JUDGE;
  return judgeGrader(await workspace.store(), planned, placed, criterion);
}

export function judgeGrader(
  store: Store,
  planned: PlannedJudge,
  placed: PlacedCase,
  criterion: JudgedCriterion,
  version = VERSION,
): Grader {
  if (criterion.check === "short-answer") {
    const judging = judgeGrader(store, planned, placed, askedOfJudge(criterion), version);
    return codeFirst(criterion, placed, judging);
  }

  /** An archive carries grades without their replies, so such a grade cannot be read again. */
  async function importedGrade({ serial }: AnsweredRun, text: string): Promise<Grade | undefined> {
    const { pin } = planned;
    if (serial === undefined || pin === undefined) return undefined;
    const key = criterionKey(criterion, firstGrader(store, planned, placed, criterion));
    const stored = (await store.gradesOf([serial])).find((it) => it.criterionKey === key);
    return stored && !(await store.seatReply(replyKey({ pin }, 0, text)))
      ? stored.grade
      : undefined;
  }

  const grader: Grader = {
    version,
    mended: {
      2: "A verdict that the judge only quoted, drafted or doubted no longer counts.",
      3: "A pass on evidence needs one quote that the run did not pass in to its own call.",
    },
    // The layer decides whether a pass needs quotes.
    inputs: { pin: planned.pin, layer: criterion.layer },
    async grade(run) {
      const question = questionOf(placed, criterion, run);
      const stored =
        "error" in planned ? undefined : await storedJudgement(store, planned, question);
      if (stored) return gradeOf(stored);
      const reason =
        "error" in planned ? planned.error.message : `${planned.name} has not judged it yet.`;
      const pending = { outcome: "pending", reason, unjudged: true } as const;
      return (await importedGrade(run, questionText(question))) ?? pending;
    },
  };
  const { ruleGeneration, reference } = criterion;
  return ruleGeneration ? asEvaluator(grader, ruleGeneration, reference) : grader;
}

/** The judge hears only of the runs that code leaves unsettled. */
function codeFirst(
  criterion: CriterionOf<"short-answer">,
  placed: PlacedCase,
  judging: Grader,
): Grader {
  return {
    ...checkVersion(criterion),
    inputs: { judge: judging.inputs, judgeVersion: judging.version },
    async grade(run) {
      const read = gradeReply(criterion, run.output, placed.content.task);
      if (read.outcome !== "unsettled") return read;
      const judged = await judging.grade(run);
      return read.answer === undefined ? judged : { ...judged, answer: read.answer };
    },
  };
}

/** Its key is the one that older archives hold, and that digests name a verdict by for good. */
export function firstGrader(
  store: Store,
  planned: PlannedJudge,
  placed: PlacedCase,
  criterion: JudgedCriterion,
): Grader {
  return judgeGrader(store, planned, placed, criterion, 1);
}

function gradeOf({ verdict, reason, quotes, isMissing }: Judgement): Grade {
  return {
    outcome: verdict,
    reason,
    ...(quotes.length > 0 && { quotes }),
    ...(isMissing && { unjudged: true }),
  };
}

export function questionOf(
  { content }: PlacedCase,
  judged: JudgedCriterion,
  { output, steps }: Pick<AnsweredRun, "output" | "steps">,
): Question {
  const { criterion, reference, layer } = askedOfJudge(judged);
  return { criterion, reference, layer, input: content.task.input, output, steps };
}
