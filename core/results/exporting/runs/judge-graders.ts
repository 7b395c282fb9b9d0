import type { Hash } from "../../../../schemas/primitives.ts";
import { casesById, environmentNamed, type Dataset } from "../../../dataset/cases.ts";
import { criterionKey, judgeGrader, type Grader } from "../../../grading/checks.ts";
import { pastGaps, yieldsToGaps } from "../../../grading/grades.ts";
import { plannedJudge } from "../../../grading/judges.ts";
import type { TaskRef } from "../../../base/store.ts";
import type { Workspace } from "../../../base/workspace.ts";

/** The graders of a task's judge criteria, by criterion key. Nothing if the dataset lacks the task. */
export type JudgeGraders = (task: TaskRef) => Map<Hash, Grader> | undefined;

export async function judgeGraders(workspace: Workspace, dataset: Dataset): Promise<JudgeGraders> {
  const store = await workspace.store();
  const judge = await plannedJudge(workspace, dataset);
  const cases = casesById(dataset);
  return ({ caseId, taskHash }) => {
    const placed = cases.get(caseId);
    if (placed?.taskHash !== taskHash) return undefined;
    const graders = new Map<Hash, Grader>();
    for (const criterion of placed.content.truth.criteria) {
      if (!judge || criterion.check !== "judge") continue;
      const grader = judgeGrader(store, judge, placed, criterion);
      const environment = environmentNamed(dataset, placed.environment);
      // The audit counts the judge's own verdicts, and a score rests on what a gap leaves of them.
      const yielding = yieldsToGaps(criterion, { environment, placed }) ? [pastGaps(grader)] : [];
      for (const one of [grader, ...yielding]) graders.set(criterionKey(criterion, one), one);
    }
    return graders;
  };
}
