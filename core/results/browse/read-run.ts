import { stringify } from "yaml";
import type { RunDetail, ShownGrade } from "../../../schemas/console/runs.ts";
import { hasKey, type Criterion } from "../../../schemas/criterion.ts";
import { needsJudge, readLabels } from "../../grading/judges.ts";
import type { RunAccount } from "../../../schemas/run.ts";
import { caseNamed } from "../../dataset/cases.ts";
import { gradeCases, type GradedCase } from "../../grading/grades.ts";
import { questionOf } from "../../grading/checks.ts";
import { describeCriterion } from "../../grading/wording.ts";
import { sum } from "../../base/values.ts";
import type { Workspace } from "../../base/workspace.ts";
import { excerptOf } from "./shown-step.ts";
import { runNamed, type Survey } from "./survey.ts";

const MOST_CHARACTERS = 100_000;

export async function readRun(
  workspace: Workspace,
  survey: Survey,
  id: string,
): Promise<RunDetail> {
  const { dataset, report } = survey;
  const { serial, layers, ...run } = runNamed(survey, id);
  const placed = caseNamed(dataset, run.case);
  const store = await workspace.store();
  const output = (await store.outputs([serial])).get(serial) ?? "";
  const account = await readAccount(workspace, survey, id);
  const graded = await gradedCase(workspace, survey, run.case);
  const grades = graded?.runs.find((one) => one.serial === serial)?.grades ?? [];
  const labelOf = await readLabels(workspace, dataset.name);
  const answered = { output, steps: account?.steps ?? [] };

  return {
    ...run,
    provisional: report.provisional,
    departure: report.departure,
    isHeldBack: survey.heldBack.has(run.case),
    isDisputed: report.disputes.some((dispute) => dispute.case === run.case),
    isolation: report.variants.find(({ name }) => name === run.variant)?.isolation,
    task: excerptOf(placed.content.task.input, MOST_CHARACTERS),
    output: excerptOf(output, MOST_CHARACTERS),
    cause: account?.cause,
    reason: account?.reason,
    log: account?.log,
    calls: account ? callsOf(account) : null,
    grades: placed.content.truth.criteria.flatMap((criterion, at) => {
      const grade = grades[at];
      if (!grade) return [];
      const canLabel = needsJudge(criterion) && run.outcome === "answered";
      const given = canLabel ? labelOf(questionOf(placed, criterion, answered)) : undefined;
      const described = describeCriterion(criterion, placed.content);
      return { ...describe(criterion), described, grade, canLabel, given };
    }),
  };
}

/** An imported run has none. */
export async function readAccount(
  workspace: Workspace,
  survey: Survey,
  id: string,
): Promise<RunAccount | undefined> {
  const { serial } = runNamed(survey, id);
  return (await (await workspace.store()).transcripts([serial])).get(serial);
}

export async function gradedCase(
  workspace: Workspace,
  { dataset }: Survey,
  id: string,
): Promise<GradedCase | undefined> {
  const cases = [caseNamed(dataset, id)];
  for await (const graded of gradeCases(workspace, dataset, cases, { runsModules: true }))
    return graded;
  return undefined;
}

function describe(criterion: Criterion): Omit<ShownGrade, "grade" | "canLabel"> {
  const { id, check, layer, description, costly, ...terms } = criterion;
  const common = { criterion: id, check, layer, costly, requirement: description };
  if (hasKey(criterion)) return { ...common, key: criterion.expected };
  if (criterion.check !== "judge")
    return { ...common, definition: excerptOf(stringify({ check, ...terms })) };
  return { ...common, requirement: criterion.criterion, key: criterion.reference };
}

function callsOf({ steps }: RunAccount): RunDetail["calls"] {
  const models = steps.filter((step) => step.kind === "model");
  return {
    tools: steps.length - models.length,
    models: models.length,
    tokens: sum(models.map(({ inputTokens = 0, outputTokens = 0 }) => inputTokens + outputTokens)),
    unmetered: models.filter(
      ({ inputTokens, outputTokens }) => inputTokens === undefined || outputTokens === undefined,
    ).length,
    spend: {
      usd: sum(models.map(({ costUsd = 0 }) => costUsd)),
      unpriced: models.filter(({ costUsd }) => costUsd === undefined).length,
    },
  };
}
