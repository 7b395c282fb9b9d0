import type { SpotCheckProgress } from "../../../schemas/spot-check.ts";
import { surveyOf, wrongTruthsOf } from "../../dataset/sampling.ts";
import { isWithinLimit, spotCheckWork } from "../standing/spot-checks.ts";
import type { DisputedDataset } from "./review.ts";

/** How far the reading has come, and what a further draw could pick from. */
export function spotCheckProgress({
  dataset,
  statements,
  list,
}: DisputedDataset): SpotCheckProgress {
  const survey = surveyOf(dataset, statements);
  const limit = dataset.plan.gates.wrongTruths;
  const { toDraw, awaitsSeedFrom } = spotCheckWork(survey, limit);
  return {
    bound: wrongTruthsOf(survey),
    gate: limit === undefined ? undefined : { limit, isMet: isWithinLimit(survey, limit) },
    openDisputes: list.disputes.filter(({ state, drawn }) => state === "open" && !drawn).length,
    toDraw,
    awaitsSeedFrom,
    environments: [...survey.tally.unread].map(([name, unread]) => ({
      name,
      unread,
      bound: wrongTruthsOf(survey, name),
    })),
    draws: survey.draws.map(({ statement: { signer, signedAt, size, seedFrom, population } }) => ({
      ...{ signer, signedAt, size, seedFrom },
      environments: Object.keys(population),
    })),
  };
}
