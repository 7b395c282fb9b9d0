import { requireValid } from "../../dataset/loading/dataset.ts";
import { certificatesOf, rejectionsOf } from "../../base/records/in-force.ts";
import { datasetPath } from "../../base/workspace/layout.ts";
import { judgeOf, outOfOrder, placeOf, subjectOf, type DraftOf, type Situation } from "./claims.ts";
import { requirePlanApproval } from "./plan-approval.ts";

/** Checkpoint 3. */
export function draftPin(situation: Situation): DraftOf<"pin"> {
  const { dataset, standing, statements } = situation;
  const approval = requirePlanApproval(situation);
  const uncertified = standing.environments.filter(({ state }) => state !== "certified");
  if (uncertified.length > 0) {
    const states = uncertified.map(({ name, state }) => `${name} is ${state}`).join(", ");
    throw outOfOrder(situation, `the push needs every environment certified, and ${states}.`);
  }
  requireValid(dataset.environments);

  const followed = [
    approval,
    ...dataset.environments.flatMap((environment) =>
      certificatesOf(statements, environment, situation.terms),
    ),
    ...rejectionsOf(statements, "push", standing.hash),
  ];
  return {
    subject: [subjectOf(datasetPath(dataset.name), standing.hash)],
    predicate: {
      kind: "pin",
      checkpoint: "push",
      ...placeOf(situation, followed),
      plan: standing.plan.hash,
      environments: Object.fromEntries(dataset.snapshot.environments),
      judge: judgeOf(situation),
    },
  };
}
