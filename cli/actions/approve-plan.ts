import type { Workspace } from "../../core/base/workspace.ts";
import { judgeAhead, plannedRuns, type Review } from "../../core/pipeline/certifying.ts";
import { paragraphs } from "../layout.ts";
import { signingAction } from "../signing-action.ts";
import { showEstimate } from "../views/estimate.ts";
import { showJudge } from "../views/judge-summary.ts";

export default signingAction(
  ({ pipeline, dataset }, signing) => pipeline.approvePlan(dataset, signing),
  showRunsAhead,
);

/** Approving a plan is what spends money, so the cost is shown before the question. */
async function showRunsAhead(workspace: Workspace, { situation }: Review): Promise<string> {
  const judge = await judgeAhead(workspace, situation);
  return paragraphs(
    showEstimate(await plannedRuns(workspace, situation.dataset, situation.standing)),
    judge &&
      `${showJudge(judge)}\nIts calls count towards the budget, and no estimate includes them.`,
  );
}
