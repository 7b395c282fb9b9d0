import type { Hash } from "../../../schemas/primitives.ts";
import type { Trial } from "../../../schemas/running.ts";
import { caseNamed, environmentNamed } from "../../dataset/cases.ts";
import { GroundsealError } from "../../base/errors.ts";
import {
  agentsFor,
  costOfSteps,
  isOverBudget,
  openHarness,
  readSpend,
  requireAccess,
  type Attempt,
  type FinishedRun,
} from "../../running/runs.ts";
import { gradersOf, gradeRun, openForGrading, suiteTools } from "../../grading/grades.ts";
import { verdictOf, withResources, type Setting } from "../../grading/checks.ts";
import type { Workspace } from "../../base/workspace.ts";
import { dollars } from "../../base/values.ts";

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
  const [agent] = await agentsFor(workspace, dataset, [options.variant]);
  if (!agent) throw new Error(`The variant ${options.variant} was not loaded.`);
  const environment = environmentNamed(dataset, placed.environment);
  requireAccess(environment, agent);
  const spend = await readSpend(workspace);
  if (isOverBudget(spend, agent)) throw budgetSpent(spend.usd);
  await agent.preflight();

  let assignment: Trial["assignment"];
  const harness = await openHarness(workspace, suiteTools);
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

  const place = { workspace, dataset, environment, placed, runsModules: true };
  const grades = await gradesOf(place, agent.variant.hash, { ending, steps });
  return {
    dataset: dataset.name,
    case: placed.caseId,
    variant: agent.variant,
    assignment,
    steps,
    output: "",
    ...ending,
    costUsd: costOfSteps(steps, agent),
    seconds,
    grades,
    verdict: ending.outcome === "harness-fault" ? null : verdictOf(grades),
  };
}

async function gradesOf(
  place: Omit<Setting, "resources">,
  variantHash: Hash,
  { ending, steps }: Pick<FinishedRun, "ending" | "steps">,
): Promise<Trial["grades"]> {
  if (ending.outcome === "harness-fault") return [];
  const { caseId, taskHash } = place.placed;
  const slot = { caseId, taskHash, variantHash, round: 1 };
  const run = ending.outcome === "answered" ? { ...slot, output: ending.output, steps } : undefined;
  const decisions = await withResources(async (resources) =>
    gradeRun(await gradersOf({ ...place, resources }), run),
  );
  return decisions.map(({ criterion, grade }) => ({ criterion: criterion.id, ...grade }));
}

function budgetSpent(usd: number): GroundsealError {
  return new GroundsealError(
    "not-allowed",
    `the budget is used up: ${dollars(usd)} is spent.`,
    "Raise `budget.usd` in groundseal.yaml.",
  );
}
