import { labelRun } from "../../../core/grading/judges.ts";
import {
  conversationOf,
  listRuns,
  openListing,
  readAccount,
  readRun,
  runNamed,
  shownStep,
  shownTurn,
} from "../../../core/results/reports.ts";
import { logReader } from "../../../core/results/traces.ts";
import type { RUN_ROUTES } from "../../../schemas/console/runs.ts";
import type { Handlers } from "../context.ts";
import { pageFrom, surveyOf } from "./survey.ts";

export const runHandlers: Handlers<keyof typeof RUN_ROUTES> = {
  async "GET /api/runs"({ dataset, ...wanted }, context) {
    const listing = await context.remember(dataset, "run listing", async () =>
      openListing(context.workspace, await surveyOf(context, dataset)),
    );
    return listRuns(context.workspace, listing, wanted);
  },

  async "GET /api/run"({ dataset, id }, context) {
    return readRun(context.workspace, await surveyOf(context, dataset), id);
  },

  async "GET /api/run/steps"({ dataset, id, ...paging }, context) {
    const account = await readAccount(context.workspace, await surveyOf(context, dataset), id);
    return pageFrom(account?.steps ?? [], paging, shownStep);
  },

  async "GET /api/run/turns"({ dataset, id, ...paging }, context) {
    const account = await readAccount(context.workspace, await surveyOf(context, dataset), id);
    const readLog = await context.remember(dataset, "log reader", async () =>
      logReader(await context.workspace.store()),
    );
    const { turns, lacksLog } = await conversationOf(account, readLog);
    return { ...pageFrom(turns, paging, shownTurn), lacksLog };
  },

  async "POST /api/run/label"({ dataset, id, criterion, label }, context) {
    const { case: caseId, variant, round } = runNamed(await surveyOf(context, dataset), id);
    const request = { dataset, case: caseId, variant, round, id, criterion, label };
    return labelRun(context.workspace, request);
  },
};
