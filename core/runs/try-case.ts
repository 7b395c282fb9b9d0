import type { Trial } from "../../schemas/running.ts";
import type { Ending } from "../agents/agent.ts";
import { caseNamed, environmentNamed, type PlacedCase } from "../dataset/dataset.ts";
import { GroundsealError } from "../errors.ts";
import { gradeReply } from "../grading/checks/index.ts";
import { AGENT_FAILURE } from "../grading/grade-batch.ts";
import { openForGrading } from "../grading/open-for-grading.ts";
import { verdictOf } from "../grading/verdict.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { requireAccess } from "./batches.ts";
import { dollars, isOverBudget, readSpend } from "./budget.ts";
import { openHarness, type Attempt } from "./harness.ts";
import { lineupOf } from "./lineup.ts";
import { costOfSteps } from "./settle.ts";

export interface TryOptions extends Pick<Attempt, "signal" | "onStep"> {
  case: string;
  variant: string;
}

/** One run, in this process. It fills no slot, and only its cost is stored. */
export async function tryCase(
  workspace: Workspace,
  reference: string,
  { signal, onStep, ...options }: TryOptions,
): Promise<Trial> {
  const dataset = await openForGrading(workspace, reference, { provisional: true });
  const placed = caseNamed(dataset, options.case);
  const [agent] = await lineupOf(workspace, dataset, [options.variant]);
  if (!agent) throw new Error(`The variant ${options.variant} was not loaded.`);
  requireAccess(environmentNamed(dataset, placed.environment), agent);
  const spend = await readSpend(workspace);
  if (isOverBudget(spend, agent)) throw budgetSpent(spend.usd);
  await agent.preflight();

  let assignment: Trial["assignment"];
  const harness = await openHarness(workspace);
  const { ending, steps, seconds } = await harness
    .perform({
      dataset,
      placed,
      agent,
      purpose: "try",
      signal,
      onStep,
      onAssignment: ({ gateway, ...shown }) => (assignment = shown),
    })
    .finally(() => harness.close());

  const grades = gradesOf(placed, ending);
  return {
    dataset: dataset.name,
    case: placed.caseId,
    variant: agent.variant,
    assignment,
    steps,
    output: "",
    ...ending,
    costUsd: costOfSteps(steps),
    seconds,
    grades,
    verdict: ending.outcome === "harness-fault" ? null : verdictOf(grades),
  };
}

function gradesOf({ content: { task, truth } }: PlacedCase, ending: Ending): Trial["grades"] {
  if (ending.outcome === "harness-fault") return [];
  return truth.criteria.map((criterion) => ({
    criterion: criterion.id,
    ...(ending.outcome === "answered" ? gradeReply(criterion, ending.output, task) : AGENT_FAILURE),
  }));
}

function budgetSpent(usd: number): GroundsealError {
  return new GroundsealError(
    "not-allowed",
    `the budget is used up: ${dollars(usd)} is spent.`,
    "Raise `budget.usd` in groundseal.yaml.",
  );
}
