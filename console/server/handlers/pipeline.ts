import { GroundsealError, toFailure } from "../../../core/base/errors.ts";
import { cancelRuns } from "../../../core/running/runs.ts";
import { remarkOn, statusFrom, toDosOf, type Person } from "../../../core/pipeline/certifying.ts";
import { listDatasets, noSuchDataset } from "../../../core/base/workspace.ts";
import { whileUnattended } from "../../../core/pipeline/work.ts";
import type { Overview, PIPELINE_ROUTES } from "../../../schemas/console/pipeline.ts";
import type { OutputOf } from "../../../schemas/console/routes.ts";
import type { ConsoleContext, Handlers } from "../context.ts";
import { personAt } from "../person.ts";
import { factsOf } from "./facts.ts";

export const pipelineHandlers: Handlers<keyof typeof PIPELINE_ROUTES> = {
  async "GET /api/inbox"(_, context) {
    const person = await personAt(context);
    const inbox: OutputOf<"GET /api/inbox"> = { datasets: [], unreadable: [] };
    for (const dataset of await listDatasets(context.workspace)) {
      try {
        inbox.datasets.push(await overviewOf(context, dataset, person));
      } catch (error) {
        inbox.unreadable.push({ dataset, failure: toFailure(error) });
      }
    }
    return inbox;
  },

  "GET /api/pipeline": async ({ dataset }, context) =>
    overviewOf(context, dataset, await personAt(context)),

  async "POST /api/start"({ dataset }, { workspace, pipeline, background }) {
    if (!(await listDatasets(workspace)).includes(dataset))
      throw await noSuchDataset(workspace, dataset);
    // A look at what is under way tells work that is joined from work that is begun.
    await background.list();
    background.follow(
      dataset,
      whileUnattended(workspace, dataset, () => pipeline.start(dataset)),
    );
    return {};
  },

  async "POST /api/cancel"({ dataset }, context) {
    const { roles } = await personAt(context);
    if (roles.includes("maintainer") || context.background.isOwn(dataset))
      return cancelRuns(context.workspace, dataset);
    throw new GroundsealError(
      "not-allowed",
      `Only a maintainer can cancel work on ${dataset} that was started elsewhere.`,
      "Ask a maintainer, or whoever started it.",
    );
  },
};

async function overviewOf(
  context: ConsoleContext,
  dataset: string,
  person: Person,
): Promise<Overview> {
  const standing = await context.remember(dataset, "pipeline:standing", async () =>
    statusFrom(context.workspace, await factsOf(context, dataset)),
  );
  const remarks = standing.environments.map(
    (it) => [it.name, remarkOn(it, standing.plan.signers)] as const,
  );
  return { standing, remarks: Object.fromEntries(remarks), errands: toDosOf(standing, person) };
}
