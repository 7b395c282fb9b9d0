import { discreetFailure, heatMapOf, overviewOf } from "../../../core/results/reports.ts";
import type { RESULT_ROUTES } from "../../../schemas/console/results.ts";
import type { Handlers } from "../context.ts";
import { pageFrom, surveyOf } from "./survey.ts";

export const resultHandlers: Handlers<keyof typeof RESULT_ROUTES> = {
  async "GET /api/results"({ dataset }, context) {
    return context.remember(dataset, "overview", async () =>
      overviewOf(await surveyOf(context, dataset)),
    );
  },

  async "GET /api/results/costly"({ dataset, ...paging }, context) {
    const survey = await surveyOf(context, dataset);
    return pageFrom(survey.report.costlyFailures, paging, (one) => discreetFailure(one, survey));
  },

  async "GET /api/results/cases"({ dataset, ...paging }, context) {
    const { cases, rowOf, variants } = await context.remember(dataset, "heat map", async () => {
      const survey = await surveyOf(context, dataset);
      return { ...heatMapOf(survey), variants: survey.report.variants.map(({ name }) => name) };
    });
    return { ...pageFrom(cases, paging, rowOf), variants };
  },
};
