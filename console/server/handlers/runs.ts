import { labelRun } from "../../../core/grading/judges.ts";
import {
  findRuns,
  indexRuns,
  readAccount,
  readRun,
  runNamed,
  shownStep,
} from "../../../core/results/reports.ts";
import { RunRow, type RUN_ROUTES } from "../../../schemas/console/runs.ts";
import type { Handlers } from "../context.ts";
import { pageFrom, surveyOf } from "./survey.ts";

export const runHandlers: Handlers<keyof typeof RUN_ROUTES> = {
  async "GET /api/runs"({ dataset, ...wanted }, context) {
    const { survey, index } = await context.remember(dataset, "run index", async () => {
      const survey = await surveyOf(context, dataset);
      return { survey, index: indexRuns(survey) };
    });
    const { total, page, verdicts } = findRuns(index, wanted);
    return {
      total,
      items: page.map((run) => RunRow.parse(run)),
      verdicts,
      provisional: survey.report.provisional,
      environments: survey.dataset.plan.environments,
      variants: survey.report.variants.map(({ name }) => name),
      heldBackCases: survey.heldBack.size,
    };
  },

  async "GET /api/run"({ dataset, id }, context) {
    return readRun(context.workspace, await surveyOf(context, dataset), id);
  },

  async "GET /api/run/steps"({ dataset, id, ...paging }, context) {
    const account = await readAccount(context.workspace, await surveyOf(context, dataset), id);
    return pageFrom(account?.steps ?? [], paging, shownStep);
  },

  async "POST /api/run/label"({ dataset, id, criterion, label }, context) {
    const { case: caseId, variant, round } = runNamed(await surveyOf(context, dataset), id);
    const request = { dataset, case: caseId, variant, round, id, criterion, label };
    return labelRun(context.workspace, request);
  },
};
