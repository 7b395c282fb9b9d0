import { unique } from "../../../core/base/values.ts";
import { allCases, isWithheld } from "../../../core/dataset/cases.ts";
import { labelQueue } from "../../../core/grading/detections.ts";
import { describeTruths } from "../../../core/grading/wording.ts";
import {
  describeTables,
  previewResolutions,
  previewSpotCheck,
  queryCase,
  queueOf,
  readDisputedDataset,
  resolveCases,
  reviewCase,
  spotCheck,
  spotCheckProgress,
  type DisputedDataset,
} from "../../../core/pipeline/reviewing.ts";
import { listSigners } from "../../../core/pipeline/setup.ts";
import type { DISPUTE_ROUTES } from "../../../schemas/console/disputes.ts";
import type { ConsoleContext, Handlers } from "../context.ts";
import { personAt } from "../person.ts";

const EVENTS_SHOWN = 50;

function disputedDatasetOf(context: ConsoleContext, dataset: string): Promise<DisputedDataset> {
  return context.remember(dataset, "disputes", () =>
    readDisputedDataset(context.workspace, dataset),
  );
}

export const disputeHandlers: Handlers<keyof typeof DISPUTE_ROUTES> = {
  async "GET /api/disputes"({ dataset, ...wanted }, context) {
    return context.remember(dataset, `queue ${JSON.stringify(wanted)}`, async () =>
      queueOf(await disputedDatasetOf(context, dataset), wanted),
    );
  },

  async "GET /api/disputes/case"(input, context) {
    return reviewCase(await disputedDatasetOf(context, input.dataset), input.case);
  },

  async "GET /api/disputes/cited"(input, context) {
    const { dataset } = await disputedDatasetOf(context, input.dataset);
    const cases = allCases(dataset).filter(({ caseId }) => caseId === input.case);
    const truths = await context.remember(input.dataset, `cited ${input.case}`, () =>
      describeTruths(context.workspace, dataset, cases),
    );
    return { events: truths.get(input.case)?.events ?? [] };
  },

  async "GET /api/disputes/tables"(input, context) {
    const { dataset } = await disputedDatasetOf(context, input.dataset);
    return describeTables(context.workspace, dataset, input.case);
  },

  async "GET /api/disputes/events"({ dataset, case: id }, context) {
    const { environments } = (await disputedDatasetOf(context, dataset)).dataset;
    // Events are found by running rules, which needs all that is withheld.
    if (environments.some(isWithheld)) return { total: 0, events: [] };
    const queue = await context.remember(dataset, "labels", () =>
      labelQueue(context.workspace, dataset),
    );
    const events = queue.events.filter(({ cases }) => id === undefined || cases.includes(id));
    return { total: events.length, events: events.slice(0, EVENTS_SHOWN) };
  },

  async "POST /api/disputes/query"(input, context) {
    const { dataset } = await disputedDatasetOf(context, input.dataset);
    return queryCase(context.workspace, dataset, input.case, input.query);
  },

  "POST /api/disputes/preview"({ dataset, ...request }, { workspace }) {
    return previewResolutions(workspace, dataset, [{ ...request, readsNoFiles: true }]);
  },

  async "POST /api/disputes/resolve"({ dataset, ...request }, context) {
    const requests = [{ ...request, readsNoFiles: true }];
    return resolveCases(context.workspace, dataset, requests, { signer: await context.signer() });
  },

  async "GET /api/spot-check"({ dataset }, context) {
    const { name: me } = await personAt(context);
    return context.remember(dataset, "spot-check", async () => {
      const { signers } = await listSigners(context.workspace);
      const others = signers.filter((one) => one.name !== me && !one.retired && !one.revoked);
      const progress = spotCheckProgress(await disputedDatasetOf(context, dataset));
      return { ...progress, others: unique(others.map(({ name }) => name)) };
    });
  },

  async "POST /api/spot-check/preview"({ dataset, ...wanted }, context) {
    const options = { ...wanted, signer: await context.signer() };
    return previewSpotCheck(context.workspace, dataset, options);
  },

  async "POST /api/spot-check/draw"({ dataset, ...wanted }, context) {
    return spotCheck(context.workspace, dataset, { ...wanted, signer: await context.signer() });
  },
};
